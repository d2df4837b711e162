"""The page, in headless Chromium."""

import pytest

pytestmark = pytest.mark.browser
sqlite_only = pytest.mark.parametrize("place", ["sqlite"], indirect=True)

SWEEP = """() => {
  const slide = (id, value) => {
    const slider = document.getElementById(id);
    slider.value = value;
    slider.dispatchEvent(new Event("input"));
  };
  const ids = (selector) => [...document.querySelectorAll(selector)].map((e) => e.dataset.fact);
  const { times, commits } = JSON.parse(document.getElementById("data").textContent);
  return commits.flatMap((commit, c) => times.map((time, t) => {
    slide("believed-at", c);
    slide("true-at", t);
    const shown = [".edge.holds", ".bar.holds", "#details .choice"].map(ids);
    return [time.iso, commit.number, ...shown];
  }));
}"""

OVERLAPS = """() => {
  const boxes = [...document.querySelectorAll(".node rect, .edge text")]
    .map((element) => element.getBoundingClientRect());
  const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 2
    && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2;
  return boxes.filter((a, at) => boxes.slice(0, at).some((b) => meet(a, b))).length;
}"""


@pytest.fixture
def story(mem):
    mem.define("contact", cardinality="one")
    mem.add_fact("Acme", "contact", "Marcus", t_valid="2025-01-05", author="crm")
    dana = mem.add_fact("Acme", "contact", "Dana", t_valid="2025-04-10").opened[0]
    mem.add_fact("Acme", "contact", "Priya", t_valid="2025-03-01")
    mem.correct(dana.id, t_valid="2025-04-14T09:00:00.000001")
    mem.add_fact("Dana", "lives_in", "Lisbon", t_valid="1601-01-01")
    mem.retract(mem.add_fact("Rui", "supplies", "Acme", t_valid="2024-06-01").opened[0].id)
    return mem


def test_the_page_agrees_with_the_sdk_at_every_slider_position(story, show):
    positions = show("Acme").evaluate(SWEEP)
    for as_of, commit, *shown in positions:
        expected = sorted(fact.id for fact in story.facts(as_of=as_of, believed_at=commit))
        assert [sorted(ids) for ids in shown] == [expected] * 3, (as_of, commit)
    assert len({tuple(position[2]) for position in positions}) > 10


@sqlite_only
def test_a_click_shows_the_evidence_and_what_closed_the_fact(story, show):
    page = show("Acme")
    page.locator(".bar", has_text="Marcus").click()
    assert "Marcus" in page.inner_text("figure.source")
    assert "crm" in page.inner_text("figure.source")
    assert "Priya" in page.inner_text("figure.closer")

    page.focus("#believed-at")
    page.keyboard.press("Home")
    assert page.inner_text(".badge") == "Holds"
    assert "Dana" in page.inner_text("figure.closer")

    page.keyboard.press("End")
    page.locator(".edge text", has_text="lives in").click()
    assert page.inner_text("h2") == "Dana lives in Lisbon"
    assert page.locator("figure.closer").count() == 0


@sqlite_only
def test_the_sliders_start_at_the_given_times(story, show):
    page = show("Acme", "--as-of", "2025-03-15", "--believed-at", "1", "--hops", "1")
    assert page.inner_text("#true-at-label") == "15 Mar 2025"
    assert page.inner_text("#believed-at-label").startswith("commit 1 ")
    assert show("Acme", "--believed-at", "0").inner_text("h2") == "Nothing holds"


@sqlite_only
def test_stored_text_stays_text(mem, show):
    name = "</script><!-- <b>R&D</b> $data ${x} 林雪"
    mem.add_fact(name, "<i>knows</i>", "<u>__proto__</u>", author="<s>me</s>")
    mem.add_fact(name, "likes", name)
    page = show(name)
    page.locator(".bar", has_text="__proto__").click()
    assert page.text_content("h1") == name
    assert name in page.text_content("blockquote")
    assert "<s>me</s>" in page.text_content("figcaption")
    assert page.locator("b, i, u, s").count() == 0


@sqlite_only
def test_a_large_graph_is_drawn_in_part_and_says_so(mem, show):
    mem.add_fact("Hub", "based_in", "Oslo")
    mem.add_many({"subject": f"P{n}", "predicate": "works_at", "object": "Hub"} for n in range(900))
    page = show("Hub", "--limit", "20")
    names = page.locator(".node text").all_text_contents()
    assert len(names) == 20
    assert "Oslo" in names
    assert "Only part" in page.inner_text("#note")


@sqlite_only
def test_no_label_lies_on_a_node_or_another_label_and_a_hidden_one_shows_when_chosen(mem, show):
    mem.add_many(
        {"subject": f"Person {n}", "predicate": "is_a_customer_of", "object": "Hub"}
        for n in range(40)
    )
    page = show("Hub", "--limit", "41")
    assert page.locator(".edge text:visible").count() > 5
    assert page.evaluate(OVERLAPS) == 0
    crowded = page.locator(".edge:has(.crowded)").first.get_attribute("data-fact")
    page.locator(f".bar[data-fact='{crowded}']").click()
    assert page.locator(".edge.chosen text").is_visible()


@sqlite_only
def test_the_slider_of_a_single_commit_goes_back_to_before_it(mem, show):
    mem.add_fact("Ila", "works_at", "Corvo")
    page = show("Ila")
    assert page.inner_text("h2") == "What holds"
    page.focus("#believed-at")
    page.keyboard.press("Home")
    assert page.inner_text("#believed-at-label") == "before any commit"


@sqlite_only
def test_an_empty_namespace_gives_a_page_that_says_so(mem, show):
    assert "No facts" in show().inner_text("#timelines")
