"""Who runs the cases: local processes or a Dask cluster."""
