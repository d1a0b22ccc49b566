# The default scenario: three trailers on the paper's 10 m circle at 0.5 m/s.
format: 1
