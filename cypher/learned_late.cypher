// Facts that the store first heard of long after they began to hold.
// $namespace: the namespace; 'default' unless you chose another.
// $days: a whole number: the least delay to report, in days.
// In Neo4j Browser:  :param {namespace: 'default', days: 30}

MATCH (s:Entity)-[f:FACT {namespace: $namespace}]->(o)
WHERE f.id IS NOT NULL AND f.t_expired IS NULL
// Closing a fact makes a new version, so look for the first version that covered its start.
CALL (s, f, o) {
  MATCH (s)-[v:FACT {predicate: f.predicate}]->(o)
  WHERE v.t_valid <= f.t_valid AND (v.t_invalid IS NULL OR v.t_invalid > f.t_valid)
    AND any(claim IN v.link_claim WHERE claim IN f.link_claim)
  RETURN min(v.t_created) AS learned_at
}
WITH s, f, o, learned_at, duration.inDays(f.t_valid, learned_at).days AS days_late
WHERE learned_at > f.t_valid AND days_late >= $days
RETURN s.name AS subject, f.predicate AS predicate, o.name AS object,
       f.t_valid AS t_valid, learned_at, days_late, f.id AS id
ORDER BY days_late DESC, id
