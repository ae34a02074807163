"""One model of what automations, scripts, scenes and derived entities do.

`parser` turns a config into a `Behavior`, and `runs` works out what it can call and read. `index`
holds both for the whole home, and `reach` follows a call through them.
"""
