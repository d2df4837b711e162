// What must never be. A sound namespace gives no rows.
// `graphmem verify` goes further, and derives every timeline again.
// $namespace: the namespace; 'default' unless you chose another.
// In Neo4j Browser:  :param {namespace: 'default'}

CALL () {
  MATCH (s)-[f:FACT {namespace: $namespace}]->(o)
  WHERE f.id IS NOT NULL
  OPTIONAL MATCH (made:Commit {namespace: $namespace, id: f.created})
  WITH s, f, o, made,
       [i IN range(0, size(f.link_role) - 1)
        WHERE f.link_role[i] = 'source' AND f.link_expired[i] = 0 | f.link_episode[i]] AS sources
  UNWIND [
    CASE WHEN f.t_valid IS NULL OR f.t_invalid <= f.t_valid THEN 'empty valid time' END,
    CASE WHEN f.t_expired <= f.t_created THEN 'empty transaction time' END,
    CASE WHEN made IS NULL OR made.stamp <> f.t_created THEN 'not stamped by its commit' END,
    CASE WHEN s.namespace <> $namespace OR o.namespace <> $namespace THEN 'crosses namespaces' END,
    CASE WHEN f.t_expired IS NULL AND coalesce(size(sources), 0) = 0 THEN 'no source' END,
    CASE WHEN any(id IN sources WHERE NOT EXISTS { (:Episode {namespace: $namespace, id: id}) })
         THEN 'a source episode is missing' END
  ] AS violation
  WITH violation, f WHERE violation IS NOT NULL
  RETURN violation, f.id AS id

  // A lane is a whole single-valued slot, or one value of another, so its facts never overlap.
  UNION
  MATCH ()-[f:FACT {namespace: $namespace}]->()
  WHERE f.id IS NOT NULL AND f.t_expired IS NULL
  WITH f ORDER BY f.t_valid, f.id
  WITH f.lane AS lane, collect(f) AS facts
  UNWIND range(1, size(facts) - 1) AS i
  WITH facts[i - 1] AS earlier, facts[i] AS later
  WHERE earlier.t_invalid IS NULL OR earlier.t_invalid > later.t_valid
  RETURN 'overlaps the fact before it' AS violation, later.id AS id

  UNION
  MATCH (c:Commit {namespace: $namespace}) WHERE c.id > 1
  OPTIONAL MATCH (before:Commit {namespace: $namespace, id: c.id - 1})
  WITH c, before WHERE before IS NULL OR before.stamp >= c.stamp
  RETURN 'commit does not follow the one before' AS violation, toString(c.id) AS id
}
RETURN violation, id ORDER BY violation, id
