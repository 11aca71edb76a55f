"""The rules that choose which sentences stay."""
