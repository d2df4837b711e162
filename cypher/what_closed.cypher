// The claim that closed a fact: a successor, an ending, or the fact's own stated end.
// For a version that expired while open, it is the claim that closed its replacement.
// $namespace: the namespace; 'default' unless you chose another.
// $fact_id: the id of a fact version, current or expired.
// In Neo4j Browser:  :param {namespace: 'default', fact_id: 'f00000001000005c3e9'}

MATCH (s)-[asked:FACT {namespace: $namespace, id: $fact_id}]->(o)
MATCH (s)-[f:FACT {predicate: asked.predicate}]->(o)
WHERE f.t_invalid > asked.t_valid
  AND CASE WHEN asked.t_invalid IS NULL THEN f.created = asked.expired ELSE f = asked END
UNWIND range(0, size(f.link_role) - 1) AS i
WITH f, i WHERE f.link_role[i] = 'closer' AND f.link_expired[i] = 0
MATCH (e:Episode {namespace: $namespace, id: f.link_episode[i]})
MATCH (c:Claim {namespace: $namespace, episode_id: e.id, origin: f.link_claim[i]})
RETURN f.t_invalid AS closed_at, c.origin AS claim,
       CASE WHEN c.t_valid IS NULL THEN 'ending'
            WHEN c.object_id = f.object_id THEN 'stated end' ELSE 'successor' END AS how,
       c.object AS object, e.id AS episode, e.t_created AS recorded_at,
       CASE WHEN c.span_start IS NULL THEN e.text
            ELSE substring(e.text, c.span_start, c.span_end - c.span_start) END AS quote
ORDER BY f.id LIMIT 1
