extends "res://harness/suite.gd"
## The end of the process: no crash, hang or leak.


func test_quitting_with_work_pending():
	for run in 50:
		var result := run_godot("res://support/quit_while_busy.gd", [str(run)])
		check_eq(result.exit_code, 0, result.output)
		check(result.output.strip_edges().ends_with("quitting"), result.output)
