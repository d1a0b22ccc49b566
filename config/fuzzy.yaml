# The fuzzy speed loop follows a swinging speed along an s-curve.
# The sets and rules are those of `preset: linear`, written out as a start for your own.
# For the default, nonlinear ones, add --set 'controller.fuzzy={}'.
format: 1
duration: 80
path: {type: s_curve}
speed: {type: sine, mean: 0.5, amplitude: 0.5, period: 20}
controller:
  type: fuzzy
  fuzzy:
    # Negative or Positive: Very big, Big, Medium, Small; and ZEro.
    error_sets: &inputs
      NB: [-1.5, -1, -0.5]
      NS: [-1, -0.5, 0]
      ZE: [-0.5, 0, 0.5]
      PS: [0, 0.5, 1]
      PB: [0.5, 1, 1.5]
    rate_sets: *inputs
    output_sets:
      NV: [-1.25, -1, -0.75]
      NB: [-1, -0.75, -0.5]
      NM: [-0.75, -0.5, -0.25]
      NS: [-0.5, -0.25, 0]
      ZE: [-0.25, 0, 0.25]
      PS: [0, 0.25, 0.5]
      PM: [0.25, 0.5, 0.75]
      PB: [0.5, 0.75, 1]
      PV: [0.75, 1, 1.25]
    rules:
      # error: rate is NB, NS, ZE, PS, PB
      NB: [NV, NB, NM, NS, ZE]
      NS: [NB, NM, NS, ZE, PS]
      ZE: [NM, NS, ZE, PS, PM]
      PS: [NS, ZE, PS, PM, PB]
      PB: [ZE, PS, PM, PB, PV]
