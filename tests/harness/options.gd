@tool
## The arguments that `cargo xtask test` puts after `--`.


## The value of `--option=value`, or an empty string.
static func value(option: String) -> String:
	var prefix := "--%s=" % option
	for argument in OS.get_cmdline_user_args():
		if argument.begins_with(prefix):
			return argument.trim_prefix(prefix)
	return ""
