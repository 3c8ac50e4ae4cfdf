"""A turn whose shell commands really run, between the hooks that a host fires around them."""

from tests.support.project import warning_of


class Turn:
    def __init__(self, project, prompt="go on", reports_ends=True, **options):
        self.reports_ends = reports_ends
        self.project, self.options = project, options
        self.told = [warning_of(project.prompt(prompt, **options))]

    def hook(self, event, **fields):
        self.told.append(warning_of(self.project.hook(event, **self.options, **fields)))

    def write(self, name, content):
        call = {"tool_name": "Write", "tool_input": {"file_path": name}}
        self.hook("pre-tool", **call)
        self.project.write(name, content)
        self._report(call)
        return self

    def shell(self, command):
        call = {"tool_name": "Bash", "tool_input": {"command": command}}
        self.hook("pre-tool", **call)
        done = self.project.execute(["sh", "-c", command])
        assert done.returncode == 0, done.stderr
        self._report(call)
        return self

    def _report(self, call):
        if self.reports_ends:
            self.hook("post-tool", **call, tool_response={})

    def end(self):
        """Return all that the user was told."""
        self.hook("stop")
        return "\n".join(filter(None, self.told))
