// A shortest path of up to six facts between two entities, all of which held at one time.
// Facts are followed in either direction, and never through a literal value.
// $namespace: the namespace; 'default' unless you chose another.
// $source: the exact name of the entity at one end.
// $target: the exact name of the entity at the other.
// $as_of: a time, as ISO text or a datetime: when the path held.
// In Neo4j Browser:  :param {namespace: 'default', source: 'Dana', target: 'Lisbon', as_of: '2025-06-01'}

WITH datetime({datetime: datetime($as_of), timezone: 'Z'}) AS as_of
MATCH (a:Entity {namespace: $namespace, name: $source}),
      (b:Entity {namespace: $namespace, name: $target})
MATCH path = SHORTEST 1 (a)(()-[f:FACT]-(:Entity) WHERE f.t_expired IS NULL
    AND f.t_valid <= as_of AND (f.t_invalid IS NULL OR f.t_invalid > as_of)){1,6}(b)
UNWIND range(1, length(path)) AS step
WITH step, relationships(path)[step - 1] AS f
RETURN step, startNode(f).name AS subject, f.predicate AS predicate, endNode(f).name AS object,
       f.t_valid AS t_valid, f.t_invalid AS t_invalid, f.id AS id
ORDER BY step
