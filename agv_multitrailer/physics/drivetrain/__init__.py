"""From commands to wheel forces, and where the energy goes."""
