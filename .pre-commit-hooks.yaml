- id: abstract-review
  name: review skills, agents and commands
  description: Fails on what stops a skill from working. Add args such as --min-score 8 or --baseline FILE.
  # The whole repository, since a change to one file can break a link or shadow a name in another.
  entry: abstract review .
  language: python
  pass_filenames: false
  files: (?i)(^|/)(skills?|agents|commands|references|scripts|\.abstract)/|(^|/)SKILL\.md$
