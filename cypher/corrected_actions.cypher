// Actions that rested on a fact which, by what is known now, did not hold.
// A fact that simply ended after the action is not listed. There is a row for each wrong belief.
// $namespace: the namespace; 'default' unless you chose another.
// In Neo4j Browser:  :param {namespace: 'default'}

MATCH (a:Action {namespace: $namespace}) WHERE a.id IS NOT NULL
UNWIND a.fact_ids AS fact_id
MATCH (s)-[f:FACT {namespace: $namespace, id: fact_id}]->(o) WHERE f.t_expired IS NOT NULL
// A belief is about the moment of the action, unless its details say "<fact id>":"<first>/<last>".
WITH a, s, f, o, split(split(split(a.details, '"' + f.id + '":"')[1], '"')[0], '/') AS span
WITH a, s, f, o,
     coalesce(datetime(span[0]), a.at) AS first, coalesce(datetime(span[1]), a.at) AS last
// Merging entities moves a fact's claims to other ends, and corrects nothing.
WITH a, s, f, o, first, last, [[s.id, o.id]] + COLLECT {
  UNWIND f.link_episode AS episode
  MATCH (c:Claim {namespace: $namespace, episode_id: episode})
  WHERE c.origin IN f.link_claim AND c.created >= f.expired
    AND EXISTS { (:Commit {namespace: $namespace, id: c.created, kind: 'merge_entities'}) }
  RETURN [c.subject_id, c.object_id]
} AS ends
WHERE NOT EXISTS {
  UNWIND ends AS pair
  MATCH (:Term {namespace: $namespace, id: pair[0]})-[now:FACT]->
        (:Term {namespace: $namespace, id: pair[1]})
  WHERE now.predicate = f.predicate AND now.t_expired IS NULL
    AND now.t_valid <= first AND (now.t_invalid IS NULL OR now.t_invalid > last)
  RETURN now
}
RETURN a.id AS action_id, a.action AS action, a.at AS at, a.author AS author, a.run AS run,
       s.name AS subject, f.predicate AS predicate, o.name AS object, f.id AS id
ORDER BY action_id DESC, id
