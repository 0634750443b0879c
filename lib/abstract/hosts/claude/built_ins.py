"""The names that Claude Code brings with it: tools, commands, skills and agents."""

from __future__ import annotations

from abstract.text.vocabulary import word_set

QUESTION_TOOL = "AskUserQuestion"
# Some appear only on one system, in one mode, or with an MCP server.
TOOLS = word_set("""
Agent Artifact AskUserQuestion Bash CronCreate CronDelete CronList Edit EnterPlanMode EnterWorktree ExitPlanMode
ExitWorktree Glob Grep LSP ListAgents ListMcpResourcesTool Monitor NotebookEdit PowerShell PushNotification Read
ReadMcpResourceTool RemoteTrigger ReportFindings ScheduleWakeup SendMessage SendUserFile Skill Task TaskCreate TaskGet
TaskList TaskOutput TaskStop TaskUpdate TeamCreate TeamDelete TodoWrite ToolSearch WebFetch WebSearch Workflow Write
KillShell KillBash BashOutput
""")
# Those of earlier versions, each with the tool that does its work now.
RETIRED_TOOLS = {
    "LS": "Glob",
    "MultiEdit": "Edit",
    "NotebookRead": "Read",
    "SlashCommand": "Skill",
    "TodoRead": "TodoWrite",
}
UNMISSED = word_set("LS NotebookRead SlashCommand TodoRead")  # a list that has one of these loses nothing by it
# What other hosts call the same tools, in lower case and without separators.
_FOREIGN_TOOLS = {
    "Bash": "shell terminal runshellcommand runcommands runinterminal terminalcommand execute executecommand",
    "Read": "readfile readmanyfiles view",
    "Write": "writefile createfile writetofile",
    "Edit": "editfiles editfile replace applypatch strreplace",
    "Grep": "search grepsearch searchfilecontent searchfiles codebase",
    "Glob": "listdirectory listfiles listdir filesearch find",
    "WebFetch": "fetch",
    "WebSearch": "googlewebsearch",
}
_SPELLINGS = {
    **{other: tool for tool, others in _FOREIGN_TOOLS.items() for other in others.split()},
    **{tool.lower(): tool for tool in TOOLS},
    **{tool.lower(): successor for tool, successor in RETIRED_TOOLS.items()},
}

# These act on the session itself, so no skill can do their work.
COMMANDS = word_set("""
add-dir agents btw clear color compact config context copy cost diff effort exit export fast feedback focus goal help
hooks ide login logout mcp memory model output-style permissions plan plugin quit recap reload-plugins
reload-skills rename resume rewind sandbox skills stats status statusline tasks theme usage
""")
# These are prompts and the like, which people replace with their own on purpose.
SKILLS = word_set("""
batch claude-api code-review dataviz debug deep-research doctor fewer-permission-prompts init insights loop
plugin-authoring pr-comments release-notes review run run-skill-generator schedule security-review simplify
team-onboarding update-config verify workflow-authoring
""")
AGENTS = word_set("claude claude-code-guide Explore fork general-purpose Plan statusline-setup")


def is_tool(name: str) -> bool:
    """An MCP server's tools cannot be known from here, so any name of that form passes."""
    return name in TOOLS or name == "*" or name.startswith("mcp__")


def tool_meant(name: str) -> str:
    """The tool that a misspelt, retired or foreign name stands for, or ""."""
    return _SPELLINGS.get("".join(filter(str.isalpha, name.rpartition("/")[2].lower())), "")
