"""Service calls: whom they are aimed at, whether their values fit, and what came of them."""
