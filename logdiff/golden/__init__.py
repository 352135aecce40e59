"""Pin what a program logs in golden files. docs/golden-format.md describes them."""
