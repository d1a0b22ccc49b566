"""What `sweep` costs: one-minute runs with three trailers, on one core and on two."""

from __future__ import annotations

import tempfile

from measure import cost_of

VARIED = (
    "speed=uniform(0.5,1.5)",
    "floor.friction=uniform(0.4,0.9)",
    "trailers[0].mass=uniform(50,300)",
    "sensors.guide_noise=uniform(0,0.002)",
)


def seconds_for(cases: int, workers: int) -> float:
    """For the whole command. No case meets an event, so each runs its full minute."""
    with tempfile.TemporaryDirectory() as folder:
        arguments = ("circle", "--set", "duration=60", "--vary", *VARIED, "--out", folder)
        options = ("--samples", cases, "--workers", workers, "--force")
        return cost_of("sweep", *arguments, *options, repeats=1).seconds


def main() -> None:
    rounds = [(seconds_for(1000, 1), seconds_for(1000, 2)) for _ in range(4)]
    one, two = map(min, zip(*rounds, strict=True))
    print(f"1,000 runs: {one:.1f} s on one core, {two:.1f} s on two, {one / two:.2f} times as fast")


if __name__ == "__main__":
    main()
