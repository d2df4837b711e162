# Common proper names, as hints: who "she" may be, whether "moved to" names a place, and what is a
# name in lower-case chat. A name that is missing here is still read.
women: [abigail, ada, adriana, agnes, aiko, aisha, alba, alexandra, alice, alicia, alina, alison,
  amara, amanda, amelia, amina, amira, amy, ana, ananya, andrea, angela, anika, anita, anja, ann,
  anna, anne, annika, asha, astrid, aya, ayesha, barbara, beatrice, beatriz, bella, beth, bianca,
  brenda, camila, camille, carla, carmen, carol, caroline, catherine, cecilia, charlotte, chiara,
  chloe, christina, claire, clara, claudia, cora, daniela, daria, deborah, deepa, diana, divya,
  dora, edith, elena, eleanor, elif, elin, elisa, elise, eliza, elizabeth, ella, ellen, elsa,
  emilia, emily, emma, erica, erin, esther, eva, eve, farah, fatima, fiona, freya, gabriela, gemma,
  gina, giulia, gloria, grace, greta, hana, hanna, hannah, heidi, helen, helena, helga, ida, ila,
  imani, ines, inga, ingrid, irene, irina, iris, isabel, isabella, isla, ivy, jane, janet, jasmine,
  jennifer, jenny, jessica, jill, joan, joanna, johanna, judith, julia, julie, karen, karin, kate,
  katherine, katie, katja, kavya, keiko, kira, kirsten, lara, laura, layla, lea, leah, leila, lena,
  lila, lily, lina, linda, lisa, liv, liz, lola, lotte, louise, lucia, lucy, luisa, lydia, maja,
  mara, margaret, maria, mariam, marie, marina, marta, martha, mary, maya, meera, megan, mei,
  melissa, mia, michelle, mila, mina, mira, miriam, molly, mona, monica, nadia, nancy, naomi,
  natalia, natalie, natasha, neha, nia, nicole, nina, noor, nora, olga, olivia, paula, petra, pia,
  priya, rachel, rania, rebecca, rita, rosa, rose, ruth, sabine, sakura, sally, salma, samira, sana,
  sandra, sara, sarah, selma, shreya, sigrid, silvia, simone, sofia, sonia, sophia, sophie, stella,
  susan, svetlana, talia, tamara, tanya, tara, teresa, tess, tessa, thea, tina, uma, ursula,
  valentina, vanessa, vera, veronica, victoria, wendy, yara, yasmin, yuna, zainab, zara, zoe, zoë]
men: [aaron, abdul, adam, adrian, ahmed, ahmad, akira, alan, albert, alberto, alejandro, alexander,
  ali, amir, amit, anders, andre, andreas, andrei, andrew, andy, anil, anthony, anton, antonio,
  arjun, arne, arthur, axel, ben, benjamin, bill, bjorn, bob, boris, brian, bruno, carl, carlos,
  charles, christian, christopher, colin, connor, dan, daniel, dario, dave, david, dennis, derek,
  diego, dmitri, dylan, eduardo, edward, eli, elias, emeka, emil, enrique, eric, erik, ethan,
  fabian, farid, felipe, felix, fernando, finn, francisco, frank, fred, gabriel, gareth, gary,
  george, giorgio, goran, graham, greg, gustav, hamid, hamza, hans, harry, hassan, hector, henrik,
  henry, hiro, hiroshi, hugo, ian, ibrahim, idris, igor, isaac, ivan, jack, jacob, jake, jamal,
  james, jason, javier, jeff, jens, jim, joao, joe, joel, johan, john, jon, jonas, jonathan, jorge,
  jose, josef, joseph, josh, juan, julian, karim, karl, keith, ken, kenji, kevin, khalid, klaus,
  kofi, kwame, lars, leo, leon, liam, lorenzo, louis, luca, lucas, luis, lukas, luke, magnus, malik,
  manuel, marc, marco, marcus, marek, mario, mark, markus, martin, mateo, matt, matteo, matthew,
  max, mehmet, michael, miguel, mikael, mike, milan, milo, mohamed, mohammed, muhammad, mustafa,
  nathan, neil, nick, nicolas, nikhil, niko, nikolai, nils, noah, olaf, oliver, omar, oren, oscar,
  otto, owen, pablo, paolo, patrick, paul, pavel, pedro, pete, peter, philip, pierre, piotr, rafael,
  rahul, raj, rajesh, ramon, raul, ravi, ricardo, richard, rob, robert, roberto, rohan, ryan, samir,
  samuel, sanjay, scott, sean, sebastian, sergei, sergio, simon, stefan, stephen, steve, steven,
  sven, tariq, theo, thomas, tim, tobias, tom, tomas, tomás, tony, victor, vikram, viktor, vincent,
  walter, william, xavier, yusuf]
people: [alex, ari, avery, cam, casey, charlie, chen, chris, dana, devon, drew, jamie, jan, jesse,
  jin, jo, jules, jun, kai, kim, lee, li, lin, morgan, nico, noa, pat, quinn, remy, ren, riley,
  robin, rowan, sam, sasha, taylor, toni, wei, yuki]
countries: [afghanistan, albania, algeria, america, angola, antigua and barbuda, argentina, armenia,
  australia, austria, azerbaijan, bangladesh, belarus, belgium, bolivia, bosnia and herzegovina,
  botswana, brazil, britain, bulgaria, cambodia, cameroon, canada, chile, china, colombia,
  costa rica, croatia, cuba, cyprus, czech republic, czechia, denmark, ecuador, egypt, england,
  estonia, ethiopia, finland, france, germany, ghana, great britain, greece, guatemala, hungary,
  iceland, india, indonesia, iran, iraq, ireland, israel, italy, jamaica, japan, kazakhstan, kenya,
  kuwait, latvia, lebanon, libya, lithuania, luxembourg, malaysia, malta, mexico, mongolia, morocco,
  myanmar, nepal, netherlands, new zealand, nigeria, north korea, northern ireland, norway,
  pakistan, panama, paraguay, peru, philippines, poland, portugal, qatar, romania, russia, rwanda,
  saint kitts and nevis, saudi arabia, scotland, senegal, serbia, singapore, slovakia, slovenia,
  south africa, south korea, spain, sri lanka, sudan, sweden, switzerland, syria, taiwan, tanzania,
  thailand, trinidad and tobago, tunisia, turkey, uae, uganda, uk, u.k., ukraine,
  united arab emirates, united kingdom, united states, united states of america, uruguay, u.s., usa,
  u.s.a., uzbekistan, venezuela, vietnam, wales, yemen, zambia, zimbabwe]
cities: [abu dhabi, accra, amsterdam, ankara, antwerp, athens, atlanta, auckland, austin, baltimore,
  bangalore, bangkok, barcelona, basel, beijing, belfast, belgrade, bergen, berlin, bern, bilbao,
  birmingham, bogota, bologna, bordeaux, boston, bratislava, brisbane, bristol, brno, brooklyn,
  brussels, bucharest, budapest, buenos aires, cairo, calgary, california, cambridge, cape town,
  cardiff, chennai, chicago, cologne, copenhagen, dallas, delhi, denver, detroit, dresden, dubai,
  dublin, edinburgh, florida, frankfurt, gdansk, geneva, ghent, glasgow, gothenburg, graz, hamburg,
  hanoi, helsinki, hong kong, houston, istanbul, jakarta, johannesburg, krakow, kyiv, kyoto, lagos,
  leeds, leipzig, lima, lisbon, liverpool, ljubljana, london, los angeles, lyon, madrid, malmo,
  manchester, manila, marseille, melbourne, mexico city, miami, minneapolis, montreal, moscow,
  mumbai, munich, nairobi, naples, nashville, new york, nyc, osaka, oslo, ottawa, oxford, paris,
  perth, philadelphia, pittsburgh, portland, porto, prague, pune, reykjavik, riga, rome, rotterdam,
  san diego, san francisco, santiago, sao paulo, seattle, seoul, seville, sf, shanghai, stockholm,
  stuttgart, sydney, taipei, tallinn, tampere, tartu, tel aviv, texas, tokyo, toronto, toulouse,
  turin, utrecht, valencia, vancouver, vienna, vilnius, warsaw, wellington, york, zagreb, zurich]

# Short forms of countries, so that each is one entity.
short_countries:
  US: United States
  U.S: United States
  USA: United States
  U.S.A: United States
  UK: United Kingdom
  U.K: United Kingdom
demonyms: {American: United States, Argentine: Argentina, Argentinian: Argentina,
  Australian: Australia, Austrian: Austria, Belgian: Belgium, Brazilian: Brazil,
  British: United Kingdom, Canadian: Canada, Chilean: Chile, Chinese: China, Colombian: Colombia,
  Croatian: Croatia, Cuban: Cuba, Czech: Czech Republic, Danish: Denmark, Dutch: Netherlands,
  Egyptian: Egypt, English: England, Filipino: Philippines, Finnish: Finland, French: France,
  German: Germany, Ghanaian: Ghana, Greek: Greece, Hungarian: Hungary, Indian: India,
  Indonesian: Indonesia, Iranian: Iran, Iraqi: Iraq, Irish: Ireland, Israeli: Israel, Italian: Italy,
  Japanese: Japan, Kenyan: Kenya, Malaysian: Malaysia, Mexican: Mexico, Moroccan: Morocco,
  Nigerian: Nigeria, Norwegian: Norway, Pakistani: Pakistan, Peruvian: Peru, Polish: Poland,
  Portuguese: Portugal, Romanian: Romania, Russian: Russia, Scottish: Scotland, Serbian: Serbia,
  Spanish: Spain, Swedish: Sweden, Swiss: Switzerland, Thai: Thailand, Turkish: Turkey,
  Ukrainian: Ukraine, Vietnamese: Vietnam, Welsh: Wales}
# Before these, "French" is a language or a style, and no origin.
unnational_nouns: [teacher, tutor, instructor, professor, lecturer, student, major, speaker,
  translator, interpreter, learner, class, course, restaurant, word, name]
