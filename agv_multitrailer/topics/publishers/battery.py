"""Publishes `battery_state`."""

from __future__ import annotations

import math

from ...scenario.schema.drive import Battery
from ...simulation.readout.view import RunView
from ..bus import Bus, Message


class BatteryTopic:
    def __init__(self, bus: Bus, run: RunView, battery: Battery, frame: str) -> None:
        self._run, self._publisher = run, bus.publisher(bus.msg.BatteryState, "battery_state")
        capacity = 2 * battery.capacity / (battery.full_voltage + battery.empty_voltage)  # Ah
        self._message = bus.msg.BatteryState(
            capacity=capacity, design_capacity=capacity, temperature=math.nan, present=True
        )
        self._message.header.frame_id = frame

    def publish(self, stamp: Message) -> None:
        message, (charge, drawn, voltage) = self._message, self._run.battery()
        current = -drawn  # in ROS, negative discharges
        message.header.stamp, message.voltage = stamp, voltage
        message.current = current
        message.charge = charge * message.capacity
        message.percentage = charge
        status = "CHARGING" if current > 0 else "DISCHARGING" if current < 0 else "NOT_CHARGING"
        message.power_supply_status = getattr(message, f"POWER_SUPPLY_STATUS_{status}")
        message.power_supply_health = getattr(
            message, f"POWER_SUPPLY_HEALTH_{'GOOD' if charge else 'DEAD'}"
        )
        self._publisher.publish(message)
