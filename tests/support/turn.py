"""A turn whose shell commands really run, between the hooks that a host fires around them."""

from tests.support.project import warning_of


class Turn:
    def __init__(self, project, prompt="go on", **options):
        self.project, self.options = project, options
        self.told = [warning_of(project.prompt(prompt, **options))]

    def hook(self, event, **fields):
        self.told.append(warning_of(self.project.hook(event, **self.options, **fields)))

    def write(self, name, content):
        self.hook("pre-tool", tool_name="Write", tool_input={"file_path": name})
        self.project.write(name, content)
        return self

    def shell(self, command):
        self.hook("pre-tool", tool_name="Bash", tool_input={"command": command})
        done = self.project.execute(["sh", "-c", command])
        assert done.returncode == 0, done.stderr
        return self

    def end(self):
        """Return all that the user was told."""
        self.hook("stop")
        return "\n".join(filter(None, self.told))
