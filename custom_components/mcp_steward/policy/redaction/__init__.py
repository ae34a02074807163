"""Keeping secrets out of replies, and putting them back into what a caller sends.

| Module | Finds a secret by |
|---|---|
| `text` | its shape, or the name in front of it in prose |
| `files` | the name in front of it in a file |
| `data` | the name of its field |
| `values` | its value, from eight characters |
| `places` | where the configuration has a `!secret` tag |
| `entities` | what an entity's state and attributes are made from |

`redactor` keeps the last three current, and `restore` is the way back. The first three hold no
state and import only `model`, so a kind may use them on what it must not hand to the journal.
"""
