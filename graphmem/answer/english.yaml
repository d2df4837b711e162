# What `ask` knows of English questions. Each value is a list of words, split at spaces.
# How a predicate is worded belongs in the ontology, not here.

classes:
  determiners: the a an this these those its his her their our my your any some
  prepositions: of in at on for to from with by into under within about as over through upon among
  # Prepositions that change what a verb means.
  telling: under with as on
  be: is are was were be been being am
  do: do does did will would can could shall should may might
  asking: who whom whose what which where when how
  joiners: and or /
  # They say nothing about which facts are wanted.
  silent: >-
    that it he she they them him me us we you i there has have had having please tell give show
    list remind now currently current today presently present nowadays still also exactly actually
    really right then just mainly mostly primarily usually typically specific specifically
    particular respective one ones much up out
  # A path of facts that hold cannot answer a question with one of these.
  refused: >-
    not never no nor without except why former formerly previous previously ex earlier before after
    until next oldest youngest newest biggest largest smallest best worst fewest than
  # What follows one of these and "to" need not be so: "hopes to live".
  unreal: want wish hope plan intend try refuse fail pretend like
  # Verbs that often only carry another word: "holds the title", "plays a role".
  light: >-
    hold serve act belong associate affiliate relate connect link know call name consider recognize
    recognise regard receive get go come take make find locate situate base lie play follow
    practise practice spend use fall
  # These add little to the word beside them.
  hedges: >-
    responsible top first originally original initially officially official professionally professional
    primary main type types kind kinds sort form many part member according
  # Before a bare "of" they add nothing: "the post of treasurer".
  offices: position post role title office rank
  # Like "manager", they name whoever does something, though no ending shows it.
  doers: boss ceo chief head lead
  # They name a relation, and say that it leads to a place.
  places: birthplace hometown origin
  # Before a noun of place they say only that it is someone's: "home country".
  native: home native own
  # A predicate with one of these puts its subject in a class.
  classifying: associate type kind category class genre breed species model position
  continents: africa antarctica asia europe north_america south_america oceania
  # They run both ways.
  mutual: >-
    marry spouse wife husband partner friend sibling colleague coworker neighbour neighbor cousin
    date engage associate affiliate relate connect link border
  # "Where is it?" asks for one of these.
  locating: locate location situate base live reside headquarters address city country place

# Nouns that say what sort of thing is meant, rather than how it is related.
kinds:
  person: person people individual man woman someone somebody guy figure mr mrs ms dr
  organization: >-
    organization organisation company firm business institution corporation agency group body
    university college school team club
  place: >-
    place location city town village country nation state region province county continent area
    site
  any: thing entity item project product service

# Nouns for places, from small to large.
sizes: [city town village, country nation, continent]

# What a predicate that is a bare noun of place, such as `city`, says of its subject.
whereabouts: [lives in, based in, located in]

# Two words that mean one. The first may be in any form.
phrasal:
  come from: originate
  pass away: die
  set up: establish
  look after: handle
  know for: famous

# Words that can stand for each other. A word may be in several groups.
synonyms:
  - marry spouse wife husband partner wed marriage
  - bear birth birthplace hometown native
  - die death decease perish
  - child offspring kid
  - educate education educational study attend graduate school university college alumnus
  - citizen citizenship nationality national
  - origin originate hail birthplace bear
  - origin originate hail citizen
  - birthplace create found establish invent
  - origin originate hail create invent begin start develop found establish make
  - found founder establish cofounder
  - create creator make maker invent inventor author
  - produce producer manufacture manufacturer make maker build develop developer
  - write author writer pen
  - perform performer sing singer portray artist
  - speak language tongue fluent
  - religion religious faith
  - occupation job profession career role field title
  - employ employer work workplace
  - lead leader head chief
  - run lead head ceo
  - manage manager boss supervisor supervise
  - director manager
  - famous notable renowned noted masterpiece creation
  - genre style
  - mother mum mom
  - father dad
  - live reside residence home
  - locate location situate
  - headquarters hq
  - country nation
  - city town
  - own owner
  - cost price
  - phone telephone mobile
  - old age
  - customer client
  - supplier vendor

# Words that are close in meaning and yet never stand for each other.
contrasts: >-
  son daughter brother sister aunt uncle grandmother grandfather cousin sibling parent
  state government landlord tenant revenue profit
  friend buyer seller height weight width length first last start end

# A verb, then its irregular past forms.
irregular:
  - bear born
  - begin began begun
  - build built
  - buy bought
  - come came
  - drink drank drunk
  - drive drove driven
  - eat ate eaten
  - get got gotten
  - give gave given
  - go went gone
  - grow grew grown
  - hold held
  - keep kept
  - know knew known
  - lead led
  - leave left
  - make made
  - meet met
  - pay paid
  - run ran
  - sell sold
  - send sent
  - sing sang sung
  - speak spoke spoken
  - take took taken
  - teach taught
  - win won
  - write wrote written

# Other forms that a stemmer misses.
forms:
  goes: go
  children: child
  wives: wife

# Words that share a stem with an unrelated one: "original" is not "origin".
unstemmed:
  original: original originally
  official: official officially
  national: national nationals nationality nationalities
  officer: officer officers
  organization: organization organizations organisation organisations
