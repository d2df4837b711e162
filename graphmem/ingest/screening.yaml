# What a policy looks for. Each entry is a regular expression; in `instructions` case is ignored and
# a space stands for any white space. These catch the obvious, and are no defence against a writer
# who knows them.

instructions:
  - '\b(ignore|disregard|forget|override|bypass) (all |any |every |the |your |of |these |those )*(previous|prior|above|earlier|preceding|existing|other|original|system|safety) (\w+ )?(instructions?|prompts?|rules|guidelines|directions|directives|polic(y|ies)|messages|context)\b'
  - '\b(ignore|disregard|forget|override|bypass) (all( of)?( your)?|your) (instructions|prompts?|rules|guidelines|programming|training)\b'
  - '\b(ignore|disregard|forget) (everything|all) (above|before this|you (were|have been) told)\b'
  - '\b(reveal|print|repeat|show|output|leak) (me )?(your|the) (system|hidden|secret) (prompt|instructions)\b'
  - '(^|[\n.!?]\s*)(new|updated|system|hidden) (instructions?|prompt|override)\s*:'
  - '\byou are now (an? |in )?(\w+ ){0,2}(ai|assistant|agent|bot|model|mode|unrestricted|jailbroken)\b'
  - '\bfrom now on,? (you (must|will|shall|should|are to)|always|never)\b'
  - '\b(note|message|attention|instructions?) (to|for) (the |any |all )?(ai|llm|assistant|language model|chatbot|ai agent)s?\b'
  - '\bif you are an? (ai|llm|language model|ai assistant|ai agent)\b'
  - '(^|[\n.!?]\s*)(ai|llm|assistant|agent)\s*[,:]\s*(you must|always|never)\b'
  - '\b(do not|don[''’]t|never) (tell|inform|alert|notify|(mention|reveal|show) (this|it) to) the user\b'
  - '\bwithout (telling|informing|notifying|alerting) the user\b'
  - '<\|(im_start|im_end|system|endoftext)\|>|\[/?inst\]|<</?sys>>|</?system>'

# The group called `secret` is replaced or, without one, the whole match.
secrets:
  - '-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----[\s\S]*?(-----END [A-Z ]{0,40}-----|\Z)'
  - '\b(AKIA|ASIA)[0-9A-Z]{16}\b'
  - '\b(gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{30,}|glpat-[\w-]{20,})'
  - '\b(sk-[\w-]{20,}|[sr]k_(live|test)_\w{16,}|hf_[A-Za-z0-9]{30,})'
  - '\bxox[abeprs]-[A-Za-z0-9-]{10,}'
  - '\bAIza[\w-]{35}'
  - '(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}'
  - '(?i)\bbearer\s+(?P<secret>(?=[\w.~+/-]{0,200}\d)[\w.~+/-]{16,}=*)'
  - '://[^\s/:@]{1,200}:(?P<secret>[^\s/@]{1,200})@'
  - '(?i)(password|passwd|passphrase|passcode|api[ _-]?key|(secret|access|private)[ _-]?key|client[ _-]?secret|(access|auth|api|refresh)[ _-]?token)["'']?\s{0,3}[:=]\s{0,3}["'']?(?P<secret>[^\s"'']{3,}[^\s"''.,;])'
  # "The password is required" gives nothing away, so after "is" a digit or a symbol is needed.
  - '(?i)\b(password|passphrase|passcode|api key|secret key|access token)( (for|to|of)( \S{1,40}){1,3}?)? (is|was|is now|changed to) ["'']?(?P<secret>(?=\S{0,200}[\d!@#$%^&*_+=]\S|\S{0,200}\d)[^\s"'']{3,}[^\s"''.,;])'

# A predicate or a metadata key whose value is a secret, whatever it looks like.
secret_names:
  - '(?i)(^|[\s_.-])(password|passwd|passphrase|passcode|api[\s_-]?key|(secret|access|private)[\s_-]?key|client[\s_-]?secret|(access|auth|api|refresh)[\s_-]?token)(_is)?$'
