"""From the kinds of tractor and trailer to the constant tables of bodies and wheels."""
