<!-- Plan once, then follow. A new plan would ignore where the trailers stand, and Nav2's recoveries
     (spinning, backing up) would fold the train. -->
<root BTCPP_format="4" main_tree_to_execute="PlanOnce">
  <BehaviorTree ID="PlanOnce">
    <Sequence>
      <ComputePathToPose goal="{goal}" path="{path}" planner_id="GridBased" error_code_id="{compute_path_error_code}"/>
      <FollowPath path="{path}" controller_id="FollowPath" goal_checker_id="goal_checker"
                  progress_checker_id="progress_checker" error_code_id="{follow_path_error_code}"/>
    </Sequence>
  </BehaviorTree>
</root>
