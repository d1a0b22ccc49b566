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
        cost = cost_of("sweep", *arguments, "--samples", cases, "--workers", workers, repeats=1)
    return cost.seconds


def main() -> None:
    seconds_for(2, 1)  # compiles, if need be
    print(f"sweep, start-up and report alone: {seconds_for(2, 1):.1f} s")
    for cases in (1000, 4000):
        one, two = seconds_for(cases, 1), seconds_for(cases, 2)
        print(
            f"sweep, {cases} runs: {one:.1f} s on one core, {two:.1f} s on two, "
            f"{one / two:.2f} times as fast"
        )


if __name__ == "__main__":
    main()
