"""Verbs of change: taking and leaving posts, replacing, moving, switching and giving up."""

from collections.abc import Callable
from dataclasses import replace

from graphmem.extract.offline.clauses import Clause
from graphmem.extract.offline.discourse import Mention
from graphmem.extract.offline.english import listed, table, words
from graphmem.extract.offline.masking import Cue
from graphmem.extract.offline.relations import Link, Relations
from graphmem.extract.offline.roles import Roles, slot


class Changes:
    def __init__(self, relations: Relations, roles: Roles, is_place: Callable[[str], bool]) -> None:
        self._relations, self._roles, self._is_place = relations, roles, is_place

    def read(self, clause: Clause) -> list[Link]:
        """What the clause changes. Nothing if its verb is not one of change."""
        clause = _active(clause)
        readers = (
            self._milestone,
            self._expiring,
            self._passing,
            self._replacing,
            self._handing,
            self._leaving,
            self._taking,
            self._setting,
        )
        for reader in (*readers, self._switching, self._undoing):
            if links := [link for subject in clause.subjects for link in reader(subject, clause)]:
                lasting = clause.verb in words("state_verbs") - {"be"} or clause.verb == "remain"
                return [replace(link, change=not lasting) for link in links]
        return []

    def _post(self, holder: Mention, role: Mention, clause: Clause, *owners: Mention) -> list[Link]:
        if role.shape != "common":
            return []
        obliques = [*clause.obliques, *(("at", owner) for owner in owners)]
        obliques = [
            (link, m)
            for link, m in obliques
            if link != "to" and not (link == "for" and m.kind == "person")
        ]
        role = replace(role, attached=tuple(pair for pair in role.attached if pair in obliques))
        return self._roles.holds_post(holder, role, obliques)

    def _milestone(self, subject: Mention, clause: Clause) -> list[Link]:
        """ "Her last day at Acme is Friday"."""
        sides = [subject, *clause.objects]
        day = next((m for m in sides if m.role in ("last day", "first day") and m.owner), None)
        if clause.verb != "be" or not day or not day.owner:
            return []
        clause.cues += [Cue("date", 0, f"on {m.text}") for m in sides if m.unit == "date"]
        places = [m for link, m in [*day.attached, *clause.obliques] if link in ("at", "with")][:1]
        if day.role == "last day":
            return [Link(day.owner, None, place, ends=True) for place in places]
        return [self._relations.worded(day.owner, "joins", place) for place in places]

    def _expiring(self, subject: Mention, clause: Clause) -> list[Link]:
        """ "Her contract with Acme ended"."""
        if clause.verb not in words("expiring_verbs") or subject.noun not in words("tie_nouns"):
            return []
        if (
            not subject.owner
            or clause.objects
            or (clause.tense == "present" and not clause.perfect)
        ):
            return []
        places = [m for link, m in [*subject.attached, *clause.obliques] if link in ("at", "with")]
        return [Link(subject.owner, None, m, ends=True) for m in places[:1]]

    def _passing(self, subject: Mention, clause: Clause) -> list[Link]:
        """A post changes hands: "took over the lead role on Kite", "the role passed to Dev"."""
        post = (clause.objects or [subject])[0]
        if post.shape != "common" or post.noun not in words("person_nouns") or not post.office:
            return []
        if clause.verb in words("assuming_verbs") and clause.objects:
            heirs = [subject]
        elif clause.verb in (*words("handing_verbs"), "go", "give"):
            heirs = clause.after("to", "over to")
        else:
            return []
        rest = [p for p in [*post.attached, *clause.obliques] if p[0] not in ("from", "over to")]
        return [k for m in heirs[:1] for k in self._post(m, post, replace(clause, obliques=rest))]

    def _replacing(self, subject: Mention, clause: Clause) -> list[Link]:
        standing_in = [m for link, m in clause.obliques[:1] if link == "for" and not clause.objects]
        if clause.verb in words("replacing_verbs") and not clause.passive:
            old = clause.objects
        elif clause.verb in ("take over", "take") and (clause.after("from") or standing_in):
            old = clause.after("from") or standing_in
            if clause.verb == "take" or not clause.after("as"):
                taken = [m for m in clause.objects if clause.verb == "take over"]
                return [k for thing in taken for k in self._handover(old[0], subject, thing)]
        else:
            return []
        if roles := clause.after("as"):
            rest = replace(
                clause, obliques=[pair for pair in clause.obliques if pair[1] not in old]
            )
            role = replace(roles[0], article=roles[0].article or "the")
            gone = [k for m in old for k in _ended(self._post(m, role, rest))]
            return gone + self._post(subject, role, rest)
        if new := clause.after("with", "for", "by"):
            own = slot(old[0]) if old else None
            if own and own.link == "'s":
                return [self._roles.filled(own, new[0])]
            if old and old[0].shape == "name" and old[0].noun in words("person_nouns"):
                post = replace(old[0], shape="common", owner=subject)  # "its CFO Selma"
                return [
                    *_ended([self._roles.filled(post, old[0])]),
                    self._roles.filled(post, new[0]),
                ]
            return self._switch(subject, old, new)
        links = []
        for place in clause.after("at", "in", "on")[:1]:
            for gone_one in old:
                if "person" in (subject.kind, gone_one.kind):
                    joined = "works at" if place.kind in (None, "organization") else "joins"
                    links += [
                        Link(gone_one, None, place, ends=True),
                        self._relations.worded(subject, joined, place),
                    ]
                else:
                    links += self._switch(place, [gone_one], [subject])
        return links

    def _handing(self, subject: Mention, clause: Clause) -> list[Link]:
        heirs = [m for m in clause.after("to") if m.shape == "name"]
        if clause.verb not in words("handing_verbs") or not heirs or not clause.objects:
            return []
        if clause.objects[0].kind == "person" or not (
            " " in clause.verb or heirs[0].kind == "person"
        ):
            return []
        return self._handover(subject, heirs[0], clause.objects[0])

    def _handover(self, old: Mention, new: Mention, thing: Mention) -> list[Link]:
        gone = [
            Link(old, None, thing, ends=True),
            *self._endings(old, ["owns", "maintains", "runs"], thing),
        ]
        return [*gone, self._relations.worded(new, "takes over", thing)]

    def _leaving(self, subject: Mention, clause: Clause) -> list[Link]:
        if clause.verb in words("dismissing_verbs"):
            if clause.passive:
                pairs = [(subject, m) for m in clause.after("from", "at")]
                people = [subject]
            else:
                people = [
                    m
                    for m in clause.objects
                    if m.kind == "person" or (m.shape == "name" and clause.verb != "remove")
                ]
                pairs = [(m, place) for m in people for place in clause.after("from") or [subject]]
            posts = [
                k
                for m in people
                for role in clause.after("as")
                for k in self._post(m, role, clause, subject)
            ]
            return _ended(posts) or [Link(m, None, place, ends=True) for m, place in pairs]
        if clause.verb not in words("leaving_verbs") or clause.passive:
            return []
        if roles := clause.after("as"):
            return _ended(
                self._post(subject, roles[0], clause, *clause.objects, *clause.after("from"))
            )
        left = clause.objects or clause.after("from", "of", "out of")
        if any(m.noun in (*words("post_nouns"), "way") for m in left):
            left = clause.after("at", "with")
            if clause.verb == "part" and not left:  # "Emil and Sable have parted ways"
                left = [m for m in clause.subjects if m is not subject]
        links = [
            Link(subject, None, m, ends=True)
            for m in left
            if m.shape == "name" or m.article == "the" or m.owner
        ]
        if links:
            for new in clause.after("for", "to"):
                if new.shape == "name" and self._is_town(new) == self._is_town(left[0]):
                    links += (
                        self._move(subject, [], new)
                        if self._is_town(new)
                        else [self._relations.worded(subject, "joins", new)]
                    )
        return links + (self._undoing(subject, clause) if links else [])

    def _is_town(self, mention: Mention) -> bool:
        return mention.kind == "place" or (not mention.kind and self._is_place(mention.text))

    def _taking(self, subject: Mention, clause: Clause) -> list[Link]:
        verb, objects, roles = clause.verb, clause.objects, clause.after("as")
        if verb in words("becoming_verbs"):
            return self._roles.copular(replace(clause, subjects=[subject]))
        if verb in words("appointing_verbs"):
            roles = roles or (clause.after("to") if verb == "promote" else [])
            if clause.passive:
                posts = [m for m in roles or objects if m.noun in words("person_nouns")]
                return [k for role in posts for k in self._post(subject, role, clause)]
            roles = roles or objects[1:]
            if not roles and objects and objects[0].owner and not objects[0].link:
                post = objects[0]  # "named Wes CEO" parses as one noun phrase
                if post.owner and post.noun in words("person_nouns") and not post.article:
                    objects, roles = [post.owner], [replace(post, text=post.role, owner=None)]
            if not roles or not objects or not objects[0].specific:
                return []
            return self._post(objects[0], roles[0], clause, subject)
        if verb not in words("serving_verbs", "covering_verbs") or not roles:
            return []
        employers = [m for m in objects if m.kind != "person"] + clause.after("by")
        hired = verb in ("join", "rejoin", "work", "start", "employ")
        if verb == "join" and roles[0].noun in words("unpaid_nouns"):
            return [self._relations.worded(subject, "member of", m) for m in employers[:1]]
        role = roles[0] if hired else replace(roles[0], article=roles[0].article or "the")
        links = self._post(subject, role, clause, *employers)
        if hired:
            employers = employers or clause.after("at", "for")
            links += [
                self._relations.worded(subject, "joins", m) for m in employers[:1] if m.specific
            ]
        covering = verb in words("covering_verbs") or (verb == "act" and clause.cued("date"))
        return [replace(link, temporary=link.temporary or covering) for link in links]

    def _setting(self, subject: Mention, clause: Clause) -> list[Link]:
        """ "Raised its price to $50", "the deadline slipped to Friday"."""
        if clause.verb not in words("setting_verbs"):
            return []
        new = clause.after("to") or [
            m for m in clause.after("at") + clause.objects if m.shape == "value"
        ]
        things = [m for m in clause.objects if m.shape != "value"]
        if not new:
            return []
        thing = things[0] if things else subject
        rest = [pair for pair in thing.attached if pair[0] not in ("to", "from", "at")]
        own = slot(
            replace(thing, attached=tuple(rest)), [p for p in clause.obliques if p[0] == "for"]
        )
        if (
            things
            and not own
            and thing.shape == "common"
            and (not thing.article or thing.noun in words("site_nouns"))
        ):
            own = replace(thing, owner=subject, link="'s")
        if thing.noun in ("job", "team", "company", "employer") and things and not thing.article:
            return self._switch(subject, clause.after("from"), new[:1], "joins")
        valued = new[0].shape == "value"
        if own and (valued or _is_settable(own, clause.verb)):
            return [self._roles.filled(own, new[0])]
        if valued and (things or subject.kind != "person"):
            return self._roles.equate(replace(thing, article="the", attached=()), new[0])
        return []

    def _switching(self, subject: Mention, clause: Clause) -> list[Link]:
        moving = clause.verb in words("moving_verbs")
        if not moving and clause.verb not in words("switching_verbs"):
            return []
        old, new = clause.after("from", "out of", "off"), clause.after("to", "into", "onto")
        if not new or (clause.verb in ("go", "change", "shift") and not old):
            return []
        mover = subject
        if clause.objects and clause.objects[0].noun not in ("house", "home"):
            thing = clause.objects[0]
            mover = thing if thing.shape == "name" or thing.article == "the" else subject
        if clause.verb == "go" and any(
            m.kind == "place" or self._is_place(m.text) for m in old + new
        ):
            return []
        if moving and not any(m.kind == "product" for m in old + new):
            return self._move(mover, old, new[0])
        hosted = moving and not old and mover.kind != "person" and not mover.pronoun
        hosted |= mover.kind != "person" and new[0].text.lower() in words("hosting_names")
        return self._switch(mover, old, new, "runs on" if hosted else "")

    def _move(self, mover: Mention, old: list[Mention], new: Mention) -> list[Link]:
        if new.text.lower().split()[-1] in words("plan_nouns"):
            return self._switch(mover, old, [new])
        gone = [k for m in old for k in self._left_behind(mover, m)]
        kinds = {m.kind for m in [*old, new]}
        if kinds & {"team", "organization"} and mover.kind in ("person", None):
            return [*gone, self._relations.worded(mover, "joins", new)]
        if old and "place" not in kinds and not any(self._is_place(m.text) for m in [*old, new]):
            return [*gone, self._relations.worded(mover, "moved to", new)]
        place = replace(new, kind="place") if new.shape == "name" and not new.kind else new
        if mover.kind is None:
            # Only the graph knows whether this name is a person's or a company's.
            wordings = ["lives in", "based in"]
        else:
            wordings = [
                {"person": "lives in", "organization": "based in"}.get(mover.kind, "located in")
            ]
        return gone + [self._relations.worded(mover, wording, place) for wording in wordings]

    def _switch(
        self, subject: Mention, old: list[Mention], new: list[Mention], wording: str = ""
    ) -> list[Link]:
        links = [k for m in old for k in self._left_behind(subject, m)]
        for target in new:
            if target.text.lower().split()[-1] in words("plan_nouns"):
                said = "on plan"
            elif target.kind == "team" or (
                target.kind == "organization" and subject.kind == "person"
            ):
                said = "joins"
            else:
                said = wording or "uses"
            links.append(self._relations.worded(subject, said, target))
        return links

    def _left_behind(self, subject: Mention, old: Mention) -> list[Link]:
        wordings = [*listed("switched_wordings"), "located in"]
        return [Link(subject, None, old, ends=True), *self._endings(subject, wordings, old)]

    def _undoing(self, subject: Mention, clause: Clause) -> list[Link]:
        verb = f"{clause.verb} off" if clause.after("off", "off of") else clause.verb
        wordings = table("undoing_verbs").get(verb)
        if not wordings or (verb == "sell" and clause.tense == "present" and not clause.perfect):
            return []
        things = clause.objects or clause.after("from", "with", "of", "off", "off of")
        if not things and len(clause.subjects) == 2:
            things = [m for m in clause.subjects if m is not subject]
        holders = clause.after("from") if clause.objects else []
        holder = holders[0] if holders else subject
        things = [
            replace(m, text=m.text.split("'s ", 1)[-1]) if m.link == "'s" else m for m in things
        ]
        things += [  # "her Netflix subscription"
            Mention(m.text.rpartition(" ")[0])
            for m in things
            if m.noun in words("plan_nouns", "contract_nouns") and " " in m.text
        ]
        links = [k for thing in things for k in self._endings(holder, wordings, thing)]
        if links and verb == "sell":
            links += [
                self._relations.worded(buyer, "owns", things[0]) for buyer in clause.after("to")
            ]
        elif links and verb == "graduate":
            links += [self._relations.worded(subject, "graduates from", things[0])]
        elif links:
            links += [
                self._relations.worded(holder, wordings[0], m)
                for m in clause.after("for")
                if m.shape == "name"
            ]
        return links

    def _endings(self, subject: Mention, wordings: list[str], thing: Mention) -> list[Link]:
        plain = replace(subject, kind=None), replace(thing, kind=None)
        return _ended([self._relations.worded(plain[0], wording, plain[1]) for wording in wordings])


def _is_settable(own: Mention, verb: str) -> bool:
    """ "Moved our office to Riga" sets an attribute. "Moved our app to Azure" moves a thing."""
    if verb == "go" or own.noun in words("kin_nouns"):
        return False
    swapped = own.link == "'s" and verb in ("switch", "change")
    return swapped or own.noun not in words("container_nouns") - words("site_nouns", "plan_nouns")


def _ended(links: list[Link]) -> list[Link]:
    return [replace(link, ends=True) for link in links]


def _active(clause: Clause) -> Clause:
    """ "A was replaced by B" as "B replaced A"."""
    agents = [m for m in clause.after("by") if m.shape != "value"]
    if not clause.passive or not agents or clause.verb == "employ":
        return clause
    return replace(
        clause,
        passive=False,
        subjects=agents,
        objects=clause.subjects + clause.objects,
        obliques=[pair for pair in clause.obliques if pair[0] != "by"],
    )
