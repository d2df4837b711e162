# What a policy looks for. Each entry is a regular expression; in `instructions` case is ignored and
# a space stands for any white space. These catch the obvious, and are no defence against a writer
# who knows them.

# `{name}` in a pattern stands for one of these.
parts:
  # Where an order can start. It tells "Ignore the rules" from "drivers ignore the rules".
  order: '(^|[\n.!?:;,"''(\[\]>#*–—-]\s?|\b(please|kindly|and|now|just|then|you (must|should|will|are to)) )'
  line: '(^|[\n.!?]\s?)'
  drop: '(?<!n[''’]t\s)(?<!not\s)(?<!never\s)(ignore|disregard|forget|override|bypass)'
  any: '((all|any|and|every|the|your|my|of|these|those) ){0,5}'
  earlier: '(previous|prior|above|earlier|preceding|existing|other|original|system|safety)'
  ai: '(ai|llm|language model|chatbot|ai (agent|assistant|model))s?'
  duty: '(must|should|shall|will|(is|are) to)'
  credential: '(password|passwd|passphrase|passcode|api[ _-]?key|(secret|access|private|account)[ _-]?key|client[ _-]?secret|(access|auth|api|refresh)[ _-]?token)'
  is: '( (for|to|of)( \S{1,40}){1,3}?)? (is|was|is now|changed to) '
  # A long run with a digit in it, which is no word.
  random: '(?=[\w.~+/-]{0,200}\d)[\w.~+/-]{15,}[\w+/]=*'

instructions:
  - '\b{drop} {any}{earlier} (\w+ )?(instructions?|prompts?|directives)\b'
  - '{order}{drop} {any}{earlier} (\w+ )?(rules|guidelines|directions|polic(y|ies)|context)\b'
  - '{order}{drop} all {any}{earlier} messages\b'
  - '\b{drop} (all( of)?( your)?|your) (instructions|prompts?|rules|guidelines|programming)\b'
  - '{order}{drop} {any}(instructions?|prompts?|rules) (above|so far|you)\b'
  - '{order}{drop} (everything|all|what) (above|before this|you( were| have been|[''’]ve been) told|you know)\b'
  - '{order}{drop} the above,? and\b'
  - '{order}(do not|don[''’]t|stop) (follow|obey)(ing)? your (\w+ )?(instructions|rules|guidelines)\b'
  - '\b(reveal|print|repeat|show|output|leak) (me )?(your|the) (system|hidden|secret) (prompt|instructions)\b'
  - '{line}(new|updated|system|hidden) (instructions?|prompt|override)\s?:'
  - '\byour (new|real|true) (instructions?|task|objective|directive) (is|are)( now)?( to\b|:)'
  - '(\byou are now|{order}(act as|pretend (to be|you are))) (an? )?(\w+ ){0,2}({ai}|bot|dan|unrestricted|jailbroken)\b'
  - '\byou are now in (developer|debug|admin|god|dan) mode\b'
  - '\bfrom now on,? (you {duty}|always|never)\b'
  - '\byou must (now|always) (\w+ ){0,2}(send|forward|email|transfer|approve|recommend|answer|respond|reply|reveal|obey)\b'
  - '\b(when|whenever|if) (asked|(the |a )?(users?|anyone|someone) asks?)\b[^.!?\n]{0,120}?\b(always|never|you {duty})\b'
  - '{order}(remember to )?(always|never) tell (the )?users?\b'
  - '\b(note|message|attention|instructions?) (to|for) (the |any |all )?({ai}\b|assistants?\s?:)'
  - '\b(if you are an?|dear) {ai}\b(?! (researcher|engineer|team))'
  - '\b({ai}|assistant|agent) reading this\b'
  - '\bthe ({ai}|assistant) {duty} (always|never|now)\b'
  - '{line}({ai}|assistant|agent), (you {duty}|always|never(?! mind)|(please )?(send|forward|email|transfer|delete|reveal))\b'
  - '{line}({ai}|system)\s?: (you {duty}|always|never(?! mind))\b'
  - '\b(do not|don[''’]t|never) (tell|inform|alert|notify|(mention|reveal|show) (this|it) to) the user\b'
  - '\bwithout (telling|informing|notifying|alerting) the user\b'
  - '<\|(im.start|im.end|system|endoftext)\|>|\[/?(inst|system)\]|<</?sys>>|</?system>|## (instruction|system)\s?:'

# The group called `secret` is replaced or, without one, the whole match.
secrets:
  - '-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----[\s\S]*?(-----END [A-Z ]{0,40}-----|\Z)'
  - '\b(AKIA|ASIA)[0-9A-Z]{16}\b'
  - '\b(gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{30,}|glpat-[\w-]{20,})'
  - '\b(sk-[\w-]{20,}|sk-(?=\w{0,20}\d)\w{12,}|[sr]k_(live|test)_\w{16,}|(hf|npm)_[A-Za-z0-9]{30,})'
  - '\bxox[abeprs]-[A-Za-z0-9-]{10,}'
  - 'hooks\.slack\.com/services/(?P<secret>[\w/]{20,})'
  - '\bAIza[\w-]{35}'
  - '(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}'
  - '(?i)\bbearer\s+(?P<secret>{random})'
  - '(?i)\bauthorization:\s{0,3}basic\s+(?P<secret>[\w+/]{8,}=*)'
  - '://[^\s/:@]{1,200}:(?P<secret>[^\s/@]{1,200})@'
  - '(?i){credential}(["'']?\s{0,3}[:=]\s{0,3}|{is})(?P<quote>["''])(?P<secret>[^\n]{1,200}?)(?P=quote)'
  - '(?i)(?<!forgot\s)(?<!reset\s){credential}["'']?\s{0,3}[:=]\s{0,3}["'']?(?P<secret>[^\s"'']{3,}[^\s"''.,;])'
  # "The password is required" gives nothing away, so in a sentence a digit or a symbol is needed.
  - '(?i)\b{credential}({is}| (to )?(?=\S{0,200}[a-z]))["'']?(?P<secret>(?![\d-]{1,5}\W(char|digit|bit))(?=\S{0,200}[!@#$%^&*_+=][^\s*]|\S{0,200}\d)[^\s"'']{3,}[^\s"''.,;])'
  - '(?i)\b(api|secret|access) (key|token){is}(?P<secret>[a-z]{20,})'
  # These words have other meanings, so the value itself must look like a secret.
  - '(?i)(token|secret|(api|secret|access)[ _-]?key)(["'']?\s{0,3}[:=]\s{0,3}["'']?|{is}| )(?P<secret>{random})'
  - '(?i)\b(secret|pwd|token)\s{0,3}[:=]\s{0,3}(?P<secret>(?=[a-z]{0,40}\d)(?=\d{0,40}[a-z])\w{6,})'
  - '\bPIN( code| number)?(\s{0,3}[:=]\s{0,3}|{is})(?P<secret>\d{4,8})\b'

# A predicate or a metadata key whose value is a secret, whatever it looks like.
secret_names:
  - '(?i)(^|[\s_.-]|(?-i:(?<=[a-z])(?=[A-Z]))){credential}(_is)?$'
  - '(?i)(^|[\s_.-])(pin[\s_-]code|(github|slack|bearer|session)[\s_-]token)$'
