"""Let a model read a skill's runs, and keep what it learns.

`choice.most_worth_reading` picks the skills, `packet.make` sets one out for the reader, `closer_look` answers the
reader's further questions, and `recording.record` checks and stores its lessons. `complaints.record` stores what the
user says of a skill in their own words.
"""
