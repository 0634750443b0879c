"""Where programs take a password on their command line."""

from __future__ import annotations

from abstract.redaction.search import CHOSEN, QUOTED, VALUE, CuedPattern, password, token

_ARGUMENTS = r"(?:(?:[^\n|;&]|(?<=\\)\n|(?<=\\\r)\n){0,400}?\s)"  # of one command, over continued lines
_PAIR = r"""["']?[^\s:"'+%]{1,100}:(?!//)(?P<bare>[^\s"']{3,200})"""
_READS_ONE = r"(?:-stdin|sudo -S|chpasswd|secrets? (?:set|create|put)|--with-token)"


def _option(programs: str, flag: str) -> CuedPattern:
    return password(programs, rf"(?<![\w-])(?:{programs})\w{{0,10}}{_ARGUMENTS}{flag}(?!-|\d+:\d){VALUE}")


PATTERNS = (
    _option("mysql|mariadb|7z", r"-p(?!\s)"),
    _option("sshpass|mongo|docker login|podman login|az login|oc login|registry login", "-p ?"),
    _option("sqlcmd|bcp|mosquitto_|ipmitool|unzip|zip", "-P "),
    _option("redis-cli", "-a "),
    _option("ldap|add-generic-password", "-w "),
    _option("ssh-keygen", "-[NP] "),
    _option("snmp", "-[cAX] "),
    _option("openssl", r"(?:-[kK] |-pass\w{0,3} pass:)"),
    _option("lftp", r"-u [\w.@-]{1,60},"),
    _option("secret set|secret create", "(?:--body|-b|--value)[ =]"),
    _option("create secret", r"--from-literal[= ](?!user)[\w.-]{1,60}="),
    password("curl", rf"curl(?:\.exe)?{_ARGUMENTS}(?:-[a-zA-Z]{{0,3}}[uU]|--(?:proxy-)?user)[ =]?{_PAIR}"),
    password("-u |--user|--auth|-a ", rf"(?<!\S)(?:-[ua]|--user|--auth)[ =](?![\"']?[$\d]){_PAIR}(?<!:root)"),
    password("-u ", r"""(?<!\S)-U ["']?[\w\\/.-]{1,60}%(?P<bare>[^\s"']{3,200})"""),
    password("-p ", rf"""(?<=\s)(?<!mkdir )-p ["']?(?=\S{{0,40}}(?:[a-z]{{5}}-?\d\d|[!@#]))(?!\d){CHOSEN}"""),
    password("net user|add_user|/user:", rf"""(?:net user |add_user |(?<=\s)/user:)\S{{1,60}} (?![/*"-]){VALUE}"""),
    password("auth |server community", rf"(?:AUTH(?: [a-z]{{1,30}})?|server community) {CHOSEN}"),
    password("htpasswd", rf"htpasswd -\w{{0,4}}b\w{{0,4}}(?: [^\s|>&;]{{1,100}}){{1,2}} (?![|>&]){VALUE}"),
    password("sqlplus|jdbc:oracle", r"\w[^\n/]{0,60}/(?P<bare>[^\s@/]{3,100})@"),
    password("echo |printf ", rf"""\w+ (?:-n |["']%s["'] )?{VALUE}["']? ?\|[^\n|]{{0,200}}?{_READS_ONE}"""),
    password("identified ", rf"(?i:identified (?:with \w+ )?by) {QUOTED}"),
    password("securestring", rf"SecureString (?:-String )?{QUOTED}"),
    token(" login ", r" login (?:--\w{1,20} )?(?P<bare>[0-9a-f]{20,200})\b"),
)
