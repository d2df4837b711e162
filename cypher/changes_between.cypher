// The fact versions that the store came to believe, or gave up, between two moments.
// A version that came and went between them is left out.
// $namespace: the namespace; 'default' unless you chose another.
// $since: a time, as ISO text or a datetime: the earlier moment.
// $until: a time, as ISO text or a datetime: the later moment.
// In Neo4j Browser:  :param {namespace: 'default', since: '2025-03-01', until: '2025-04-01'}

WITH datetime({datetime: datetime($since), timezone: 'Z'}) AS since,
     datetime({datetime: datetime($until), timezone: 'Z'}) AS until
MATCH (s:Entity)-[f:FACT {namespace: $namespace}]->(o)
WHERE f.id IS NOT NULL
WITH s, f, o,
     f.t_created <= since AND (f.t_expired IS NULL OR f.t_expired > since) AS before,
     f.t_created <= until AND (f.t_expired IS NULL OR f.t_expired > until) AS after
WHERE before <> after
RETURN CASE WHEN after THEN 'created' ELSE 'expired' END AS change,
       CASE WHEN after THEN f.t_created ELSE f.t_expired END AS at,
       s.name AS subject, f.predicate AS predicate, o.name AS object,
       f.t_valid AS t_valid, f.t_invalid AS t_invalid, f.id AS id
ORDER BY at, change DESC, id
