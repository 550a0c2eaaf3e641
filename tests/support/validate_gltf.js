// Prints the errors that Khronos' validator finds in the given files, and fails if there are any.
const fs = require("fs");
const path = require("path");
const validator = require("gltf-validator");

async function validate(file) {
	const beside = async (uri) => fs.readFileSync(path.join(path.dirname(file), decodeURIComponent(uri)));
	const report = await validator.validateBytes(new Uint8Array(fs.readFileSync(file)), {
		externalResourceFunction: async (uri) => new Uint8Array(await beside(uri)),
	});
	for (const issue of report.issues.messages.filter((issue) => issue.severity === 0)) {
		console.log(file, issue.code, issue.pointer, issue.message);
		process.exitCode = 1;
	}
}

process.argv.slice(2).forEach(validate);
