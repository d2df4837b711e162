# The general ontology. A verb is worded in the third person ("works at") or as a participle
# ("employed by"), and a noun with its preposition ("manager of"). A predicate's name is a wording too.
# Where predicates share a wording, the kinds of the two ends choose, and then the order here.
# The kind "thing" stands for anything that is plainly not a bare name: "the wiki", "Lab 204".

predicates:
  # Work
  works_at:
    cardinality: one
    affiliation: true
    subject_kind: person
    object_kind: organization
    phrase: "{subject} works at {object}"
    wordings: [works for, employed by, employed at, employed with, joins, starts at, hired by,
      hired at, recruited by, on staff of, on payroll of,
      employee of, employee at, rejoins, has job at, gets job at, takes job at,
      starts job at, accepts job at, lands job at, has position at, accepts position at,
      accepts offer from, accepts role at, takes role at, starts role at, takes position at,
      takes job with, accepts job with, gets job with, lands role at, signs on with,
      starts work at, moves to, transfers to, switches to, back at]
    inverse_wordings: [employs, hires, recruits, employer of, company of, workplace of]
  on_team:
    cardinality: one
    affiliation: true
    subject_kind: person
    object_kind: team
    phrase: "{subject} is on {object}"
    wordings: [joins, "on", in, works on, works in, works for, moves to, transfers to,
      transferred to, switches to, reassigned to, moved to]
    inverse_wordings: [team of, department of]
  member_of:
    affiliation: true
    object_kind: thing
    phrase: "{subject} is a member of {object}"
    wordings: [joins, belongs to, sits on, serves on]
    inverse_wordings: [has member]
  reports_to:
    cardinality: one
    subject_kind: person
    object_kind: person
    phrase: "{subject} reports to {object}"
    wordings: [reports into, answers to, managed by, supervised by, works under]
    inverse_wordings: [manager of, boss of, supervisor of, line manager of, manages, supervises]
  led_by:
    cardinality: one
    affiliation: true
    subject_kind: thing
    object_kind: person
    phrase: "{subject} is led by {object}"
    wordings: [managed by, run by, headed by]
    inverse_wordings: [leads, runs, manages, heads, heads up, manager of, leader of, lead of,
      lead on, head of, in charge of, takes over]
  job_title:
    cardinality: one
    subject_kind: person
    object_kind: value
    phrase: "{subject} works as {object}"
    wordings: [works as, employed as, promoted to]
    inverse_wordings: [job of, job title of, title of, role of, occupation of, profession of]
  works_on:
    affiliation: true
    subject_kind: person
    object_kind: thing
    phrase: "{subject} works on {object}"
    wordings: [contributes to]
  works_in:
    subject_kind: person
    object_kind: place
    phrase: "{subject} works in {object}"
  works_with:
    affiliation: true
    phrase: "{subject} works with {object}"
    wordings: [collaborates with]
  responsible_for:
    affiliation: true
    phrase: "{subject} is responsible for {object}"
    wordings: [handles, looks after, takes care of]
  assigned_to:
    cardinality: one
    affiliation: true
    phrase: "{subject} is assigned to {object}"
    wordings: [reassigned to]
    inverse_wordings: [assignee of]
  ceo:
    cardinality: one
    affiliation: true
    subject_kind: organization
    object_kind: person
    phrase: "{object} is the chief executive officer (CEO) of {subject}"
    inverse_wordings: [ceo of, chief executive of, chief executive officer of]
  cto:
    cardinality: one
    affiliation: true
    subject_kind: organization
    object_kind: person
    phrase: "{object} is the chief technology officer (CTO) of {subject}"
    inverse_wordings: [cto of, chief technology officer of]
  cfo:
    cardinality: one
    affiliation: true
    subject_kind: organization
    object_kind: person
    phrase: "{object} is the chief financial officer (CFO) of {subject}"
    inverse_wordings: [cfo of, chief financial officer of]
  chair:
    cardinality: one
    affiliation: true
    object_kind: person
    phrase: "{object} is the chairperson of {subject}"
    wordings: [chaired by]
    inverse_wordings: [chairs, chair of, chairman of, chairwoman of, chairperson of]
  coach:
    cardinality: one
    affiliation: true
    object_kind: person
    phrase: "{object} is the coach of {subject}"
    wordings: [coached by]
    inverse_wordings: [coaches, coach of, head coach of]
  plays_for:
    affiliation: true
    subject_kind: person
    phrase: "{subject} plays for {object}"
    wordings: [signs for, signs with]
  studies_at:
    affiliation: true
    subject_kind: person
    phrase: "{subject} studies at {object}"
    wordings: [enrolled at, enrolled in, enrolls at, student at, student of]
    inverse_wordings: [school of, university of]
  educated_at:
    subject_kind: person
    phrase: "{subject} was educated at {object}"
    wordings: [educated in, graduates from, graduate of, alumnus of, alumna of]
    inverse_wordings: [alma mater of]
  # Places
  lives_in:
    cardinality: one
    affiliation: true
    subject_kind: person
    object_kind: place
    phrase: "{subject} lives in {object}"
    wordings: [lives at, lives on, resides in, resides at, resident of, based in, based out of,
      moves to, moves into, relocates to, relocated to, settles in, settled in, emigrates to,
      immigrates to, makes home in]
    inverse_wordings: [home of, residence of]
  based_in:
    cardinality: one
    affiliation: true
    subject_kind: organization
    object_kind: place
    phrase: "{subject} has its headquarters in {object}"
    wordings: [headquartered in, headquartered at, based at, based out of, located in,
      run out of, run from, operates from, operates out of, moves to, relocates to, relocated to, has headquarters in,
      has head office in]
    inverse_wordings: [headquarters of, hq of, head office of, office of, base of]
  office:
    cardinality: one
    subject_kind: person
    phrase: "{subject} has an office in {object}"
    inverse_wordings: [office of]
  located_in:
    cardinality: one
    subject_kind: thing
    object_kind: place
    phrase: "{subject} is located in {object}"
    wordings: [located at, located on, situated in, situated at, based in, lies in, housed in,
      stored in, kept in, parked in, moves to, moves into, moved to, relocates to, relocated to]
    inverse_wordings: [location of]
  moved_to:
    cardinality: one
    affiliation: true
    phrase: "{subject} moved to {object}"
  comes_from:
    phrase: "{subject} comes from {object}"
    wordings: [from, originates from, originates in, hails from, native to]
    inverse_wordings: [origin of]
  born_in:
    cardinality: one
    subject_kind: person
    object_kind: place
    phrase: "{subject} was born in {object}"
    wordings: [born at]
    inverse_wordings: [birthplace of, birth place of, place of birth of]
  born_on:
    cardinality: one
    subject_kind: person
    object_kind: value
    phrase: "{subject} was born on {object}"
    inverse_wordings: [date of birth of, birth date of]
  died_in:
    cardinality: one
    subject_kind: person
    object_kind: place
    phrase: "{subject} died in {object}"
    wordings: [dies in, dies at, passes away in]
    inverse_wordings: [place of death of]
  died_on:
    cardinality: one
    subject_kind: person
    object_kind: value
    phrase: "{subject} died on {object}"
    wordings: [dies on, passes away on]
    inverse_wordings: [date of death of]
  citizen_of:
    object_kind: place
    phrase: "{subject} is a citizen of {object}"
    wordings: [national of]
    inverse_wordings: [nationality of, citizenship of]
  capital:
    cardinality: one
    phrase: "{object} is the capital of {subject}"
    inverse_wordings: [capital of, capital city of]
    object_kind: place
  part_of:
    phrase: "{subject} is part of {object}"
  # People
  married_to:
    cardinality: one
    phrase: "{subject} is married to {object}"
    wordings: [marries, weds]
    inverse_wordings: [spouse of, wife of, husband of]
  dates:
    cardinality: one
    subject_kind: person
    object_kind: person
    phrase: "{subject} is dating {object}"
    inverse_wordings: [girlfriend of, boyfriend of]
  engaged_to:
    cardinality: one
    subject_kind: person
    object_kind: person
    phrase: "{subject} is engaged to {object}"
    inverse_wordings: [fiance of, fiancé of, fiancee of, fiancée of]
  child:
    subject_kind: person
    object_kind: person
    phrase: "{object} is a child of {subject}"
    wordings: [parent of]
    inverse_wordings: [child of]
  friend_of:
    subject_kind: person
    object_kind: person
    phrase: "{subject} is a friend of {object}"
    wordings: [friends with]
  age:
    cardinality: one
    object_kind: value
    phrase: "{subject} is aged {object}"
    wordings: [aged, turns]
    inverse_wordings: [age of]
  speaks:
    phrase: "{subject} speaks {object}"
    wordings: [fluent in]
  likes:
    phrase: "{subject} likes {object}"
    wordings: [loves, enjoys, adores, fond of, fan of, into, keen on, passionate about]
  dislikes:
    phrase: "{subject} dislikes {object}"
    wordings: [hates, detests]
  prefers:
    phrase: "{subject} prefers {object}"
    wordings: [favors, favours]
  allergic_to:
    subject_kind: person
    phrase: "{subject} is allergic to {object}"
    wordings: [has allergy to]
  drinks:
    subject_kind: person
    phrase: "{subject} drinks {object}"
  eats:
    phrase: "{subject} eats {object}"
  takes:
    phrase: "{subject} takes {object}"
  drives:
    subject_kind: person
    phrase: "{subject} drives {object}"
  studies:
    subject_kind: person
    phrase: "{subject} studies {object}"
    wordings: [learns, majors in]
  known_for:
    phrase: "{subject} is famous for {object}"
    wordings: [famous for, renowned for, noted for]
  # Things
  is_a:
    object_kind: value
    phrase: "{subject} is {object}"
  current_value:
    cardinality: one
    phrase: "{subject} is {object}"
  status:
    cardinality: one
    object_kind: value
    phrase: "{subject} is {object}"
    inverse_wordings: [status of, state of]
  called:
    phrase: "{subject} is called {object}"
    wordings: [named, known as, goes by]
    inverse_wordings: [nickname of]
  owns:
    phrase: "{subject} owns {object}"
    wordings: [buys, purchases, acquires, adopts, inherits]
    inverse_wordings: [belongs to]
  owner:
    cardinality: one
    affiliation: true
    subject_kind: thing
    phrase: "{object} is the owner of {subject}"
    inverse_wordings: [owner of]
  runs:
    phrase: "{subject} runs {object}"
  has:
    phrase: "{subject} has {object}"
  uses:
    phrase: "{subject} uses {object}"
    wordings: [relies on, depends on, built on, built with, powered by, switches to, migrates to,
      adopts]
  runs_on:
    cardinality: one
    phrase: "{subject} runs on {object}"
    wordings: [hosted on, hosted at, hosted by, hosted in, deployed on]
  version:
    cardinality: one
    object_kind: value
    phrase: "{subject} is at version {object}"
    inverse_wordings: [version of]
  contains:
    phrase: "{subject} contains {object}"
    wordings: [includes, made with, made of, made from, consists of]
    inverse_wordings: [ingredient of, ingredient in, included in]
  supplies:
    phrase: "{subject} supplies {object}"
    wordings: [supplier to]
  subscribes_to:
    affiliation: true
    phrase: "{subject} subscribes to {object}"
    wordings: [subscribed to, signs up for]
  on_plan:
    cardinality: one
    phrase: "{subject} is on {object}"
    inverse_wordings: [plan of, tier of]
  price:
    cardinality: one
    object_kind: value
    phrase: "{subject} costs {object}"
    wordings: [costs, priced at, sells for]
    inverse_wordings: [price of, cost of]
  headcount:
    cardinality: one
    object_kind: value
    phrase: "{subject} has a headcount of {object}"
    wordings: [has employee, employs person, has staff, has person, employs staff]
    inverse_wordings: [headcount of, head count of]
  due_on:
    cardinality: one
    object_kind: value
    phrase: "{subject} is due {object}"
    wordings: [due, due by]
    inverse_wordings: [deadline of, due date of]
  email:
    cardinality: one
    object_kind: value
    phrase: "{subject} has the email address {object}"
    inverse_wordings: [email of, email address of, e-mail of, e-mail address of]
  phone:
    cardinality: one
    object_kind: value
    phrase: "{subject} has the phone number {object}"
    inverse_wordings: [phone number of, telephone number of, number of]
  # Origins
  founded_by:
    phrase: "{subject} was founded by {object}"
    wordings: [established by]
    inverse_wordings: [founds, establishes, co-founds, cofounds, founder of, co-founder of,
      cofounder of]
  founded_in:
    phrase: "{subject} was founded in {object}"
    wordings: [established in]
  created_by:
    phrase: "{subject} was created by {object}"
    wordings: [invented by]
    inverse_wordings: [creates, invents, creator of, inventor of]
  written_by:
    phrase: "{object} is the author of {subject}"
    wordings: [authored by]
    inverse_wordings: [writes, authors, author of, writer of]
  developed_by:
    phrase: "{subject} was developed by {object}"
    inverse_wordings: [develops, developer of]
  designed_by:
    phrase: "{subject} was designed by {object}"
    inverse_wordings: [designs, architect of, designer of]
  produced_by:
    phrase: "{subject} was produced by {object}"
    wordings: [manufactured by]
    inverse_wordings: [produces, manufactures, producer of, manufacturer of, maker of]
  published_by:
    phrase: "{subject} was published by {object}"
    inverse_wordings: [publishes, publisher of]
  performed_by:
    phrase: "{subject} was performed by {object}"
    wordings: [sung by]
    inverse_wordings: [performs, performer of]
  composed_by:
    phrase: "{subject} was composed by {object}"
    inverse_wordings: [composes, composer of]
  directed_by:
    phrase: "{subject} was directed by {object}"
    inverse_wordings: [directs]

# The nouns that mark a kind, in a name ("Tolva Inc.") or beside it ("the city of Graz").
kinds:
  person: [mr, mrs, ms, dr, prof, sir, dame]
  organization: [inc, ltd, llc, llp, plc, corp, corporation, company, co, gmbh, ag, sa, bv, oy, ab,
    group, holdings, bank, university, college, institute, school, academy, hospital, clinic,
    agency, firm, startup, foundation, ministry, airlines, labs, technologies, systems, industries,
    partners, motors, studios, logistics, consulting]
  team: [team, squad, department, division, unit]
  place: [city, town, village, country, state, county, province, region, district, continent,
    island, islands, republic, kingdom, empire, street, road, avenue, lane, borough, municipality,
    territory, capital, suburb, neighbourhood, neighborhood]
  product: [aws, gcp, azure, heroku, kubernetes, docker, postgres, postgresql, mysql, mariadb,
    mongodb, redis, sqlite, oracle, kafka, linux, ubuntu, debian, windows, macos, android, ios,
    python, java, javascript, typescript, rust, kotlin, react, vue, angular, github, gitlab,
    bitbucket, jira, slack, teams, notion, confluence, jenkins, terraform, vim, neovim, emacs,
    firefox, chrome, gmail, outlook, figma, vercel, netlify, snowflake, hetzner, digitalocean,
    linode, cloudflare]
