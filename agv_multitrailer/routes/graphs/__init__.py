"""Nav2's route graphs and LIF layouts."""
