"""The keys of a scenario. These declarations give both validation and the reference page."""
