extends ScriptedRound
## Chooses the last demo with the keyboard, comes back, and chooses the first.


func run() -> void:
	var folders := Demos.LIST.keys()
	check(await opens(Demos.MENU), "the menu opens first")
	for step in folders.size() - 1:
		await press("ui_down")
	await press("ui_accept")
	check(await opens(Demos.describe(folders[-1]).scene), "it reaches the last demo")
	await press("menu")
	check(await opens(Demos.MENU), "a key leads back to it")
	await press("ui_accept")
	check(await opens(Demos.describe(folders[0]).scene), "it reaches the first demo")
