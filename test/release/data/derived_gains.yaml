# The gains and fuzzy rules that the release derived, where later ones derive others.
differential:
  controller.guide_pid: {filter: 0.005, kd: 8606.730769230771, ki: 53792.06730769233, kp: 43033.65384615386}
  controller.preview_time: 0.07
fuzzy_noise:
  controller.fuzzy.preset: linear
small_robot:
  controller.guide_pid: {filter: 0.02, kd: 0.0, ki: 0.5, kp: 3.0}
  controller.preview_time: 0.07
steered_drawbars:
  controller.guide_pid: {filter: 0.02, kd: 0.0, ki: 0.5, kp: 3.0}
  controller.preview_time: 0.07
tracked_soil:
  controller.guide_pid: {filter: 0.005, kd: 4904.952380952382, ki: 91967.85714285716, kp: 73574.28571428572}
  controller.preview_time: 0.07
