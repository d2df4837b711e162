// The claims behind a fact, with the words of their episodes.
// $namespace: the namespace; 'default' unless you chose another.
// $fact_id: the id of a fact version, current or expired.
// In Neo4j Browser:  :param {namespace: 'default', fact_id: 'f00000001000005c3e9'}

MATCH ()-[f:FACT {namespace: $namespace, id: $fact_id}]->()
UNWIND range(0, size(f.link_role) - 1) AS i
WITH f, i WHERE f.link_role[i] = 'source' AND f.link_expired[i] = 0
MATCH (e:Episode {namespace: $namespace, id: f.link_episode[i]})
MATCH (c:Claim {namespace: $namespace, episode_id: e.id, origin: f.link_claim[i]})
RETURN DISTINCT c.origin AS claim, e.id AS episode, e.at AS said_at, e.t_created AS recorded_at,
       CASE WHEN c.span_start IS NULL THEN e.text
            ELSE substring(e.text, c.span_start, c.span_end - c.span_start) END AS quote,
       e.speaker AS speaker, c.author AS author, c.run AS run
ORDER BY claim
