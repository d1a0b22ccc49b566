"""The `agv-multitrailer` command."""
