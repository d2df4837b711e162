"""Ordinary questions about one small graph. The questions and answers are model-labelled."""

import pytest

from graphmem import Memory

FACTS = """
Ila works_at Corvo; Teo works_at Corvo; Ila reports_to Noor; Noor reports_to Sam
Corvo manager Sam; Sam lives_in Ghent; Noor lives_in Turin; Ila lives_in Lisbon
Lisbon located_in Portugal; Portugal capital Lisbon; Corvo based_in Porto; Ila born_in Goa
Acme account_contact Dana; Acme payment_terms Net-45; Acme headcount 120; Acme founded_by Rui
Dana email dana@acme.test; Dana married_to Omar; Omar citizen_of Morocco; Morocco capital Rabat
Dana hasMentor Priya; Priya worksFor Halden; Halden ceo Greta; Greta born_on 1971-04-02
Billing depends_on Ledgerd; Ledgerd maintained_by Teo; Ledgerd written_in Rust; Teo mother Ana
Teo allergic_to peanuts; Halden supplies Acme; Rui died_in Faro; Noor favourite_colour green
Mika is_assistant_of Greta; Orion project_lead Noor; Orion budget $40,000; Omar speaks Arabic
"""

ANSWERED = {
    "Who is Acme's account contact?": "Dana",
    "who's the account contact for acme": "Dana",
    "Who is our contact at Acme?": "Dana",
    "Acme account contact": "Dana",
    "What is the Acme account contact's email?": "dana@acme.test",
    "Which company is Dana the account contact for?": "Acme",
    "Whose account contact is Dana?": "Acme",
    "What are Acme's payment terms?": "Net-45",
    "Where does Ila work?": "Corvo",
    "Who employs Ila?": "Corvo",
    "Who does Ila work for?": "Corvo",
    "Which company is Ila employed by?": "Corvo",
    "Can you tell me where Ila lives?": "Lisbon",
    "Where is Ila living now?": "Lisbon",
    "In which city does Ila reside?": "Lisbon",
    "Which country does Ila live in?": "Portugal",
    "Where was Ila born?": "Goa",
    "What is Ila's birthplace?": "Goa",
    "Who lives in Turin?": "Noor",
    "Who manages Noor?": "Sam",
    "Who does Noor manage?": "Ila",
    "Who reports to Noor?": "Ila",
    "Who does Noor report to?": "Sam",
    "Who is Noor's boss?": "Sam",
    "Who is Noor managed by?": "Sam",
    "Who is managed by Noor?": "Ila",
    "Who manages Ila's manager?": "Sam",
    "Who is the manager of the manager of Ila?": "Sam",
    "Who does Ila's boss report to?": "Sam",
    "Where does Ila's manager live?": "Turin",
    "Where does the manager of Ila's employer live?": "Ghent",
    "Where is Ila's employer?": "Porto",
    "Where is Corvo headquartered?": "Porto",
    "Where is the company that Teo works for based?": "Porto",
    "Who founded Acme?": "Rui",
    "What did Rui found?": "Acme",
    "Where did Acme's founder die?": "Faro",
    "How many employees does Acme have?": "120",
    "Who is Dana's husband?": "Omar",
    "Who is Omar married to?": "Dana",
    "What is the nationality of Dana's spouse?": "Morocco",
    "What is the capital of the country of which Acme's contact's husband is a citizen?": "Rabat",
    "What language does Dana's partner speak?": "Arabic",
    "Who mentors Dana?": "Priya",
    "Who runs the company where Dana's mentor works?": "Greta",
    "When was the chief executive of Priya's employer born?": "1971-04-02",
    "Who is Greta's assistant?": "Mika",
    "Who maintains the service that Billing depends on?": "Teo",
    "What language is Ledgerd written in?": "Rust",
    "What depends on Ledgerd?": "Billing",
    "What is the maintainer of Ledgerd allergic to?": "peanuts",
    "Who is Acme's supplier?": "Halden",
    "Who does Halden supply?": "Acme",
    "What is Noor's favorite color?": "green",
    "Who leads Orion?": "Noor",
    "How much is the budget of project Orion?": "$40,000",
    "Who has the email dana@acme.test?": "Dana",
    "Who is Teo's mum?": "Ana",
    "Who leads Project Orion?": "Noor",
    "Where does Dr. Noor live?": "Turin",
    "Who Is Acme's Account Contact?": "Dana",
    "Which company does Greta run?": "Halden",
    "What is Ledgerd's maintainer allergic to?": "peanuts",
}

UNANSWERED = [
    "What is Ila's shoe size?",
    "Where does Ila's dentist live?",
    "Where does Teo live?",
    "Where does Teo's manager live?",
    "Where does Dana's husband work?",
    "Where was Noor born?",
    "Where was Rui born?",
    "Where did Ila die?",
    "When was Ila born?",
    "When was Acme founded?",
    "Where was Acme founded?",
    "Who is Teo's father?",
    "Who is Ana's mother?",
    "Who does Ila manage?",
    "Who does Sam report to?",
    "Who manages Noor's manager?",
    "Who is Halden's CFO?",
    "Who is Acme's billing contact?",
    "What is Dana's phone number?",
    "What is Ila's favourite city?",
    "What is Noor's favourite food?",
    "Which city does Ila hate?",
    "Who supplies Halden?",
    "Who mentors Priya?",
    "What does Ledgerd depend on?",
    "Who is Mika's assistant?",
    "Where is Dana's mentor's employer based?",
    "How many people work at Corvo?",
    "Who doesn't work at Corvo?",
    "Who was Acme's previous contact?",
    "Why does Ila live in Lisbon?",
    "Does Ila live in Turin?",
    "Where does Zelda live?",
    "Where does Ila Brandt's sister live?",
    "Where does Ila Brandt live?",
    "What is the capital of New Portugal?",
    "Where does Ila's manager work?",
    "Where does Ila's manager sunbathe?",
    "What does Ila's manager play?",
    "Which country is Ila's manager a citizen of?",
    "Where does the man who sued Ila live?",
    "What hours does Ila work?",
    "Who is Ila?",
    "Ila",
    "???",
]


@pytest.fixture(scope="module")
def office(tmp_path_factory):
    with Memory(tmp_path_factory.mktemp("office") / "memory.db") as mem:
        for fact in FACTS.strip().replace("\n", ";").split(";"):
            mem.add_fact(*fact.split(), t_valid="2020-01-01")
        yield mem


@pytest.mark.parametrize(("question", "value"), ANSWERED.items())
def test_a_supported_question_is_answered(office, question, value):
    answer = office.ask(question)
    assert answer is not None
    assert answer.value == value, [fact.text for fact in answer.path]


@pytest.mark.parametrize("question", UNANSWERED)
def test_an_unsupported_question_is_not(office, question):
    answer = office.ask(question)
    assert answer is None, [fact.text for fact in answer.path]
