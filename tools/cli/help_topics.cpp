#include <array>

#include "tools/cli/help.h"

namespace hopyard::cli {
namespace {

constexpr auto topics = std::to_array<Topic>({
    {"Statements", "CREATE",
     "CREATE NODE [IF NOT EXISTS] name (id INT, column TYPE [ROLE], ...)\n"
     "CREATE EDGE [IF NOT EXISTS] name FROM type TO type [UNDIRECTED] [(column ...)]",
     "Declares a type. An id is INT or STRING. A column is INT, FLOAT, DOUBLE, BOOL, STRING, "
     "TIMESTAMP, FLOAT[n] or HALF[n], and may have the role WEIGHT, LABEL or TIME.",
     "CREATE NODE store (id STRING, opened TIMESTAMP, emb FLOAT[64]);\n"
     "CREATE EDGE visit FROM user TO store (minutes FLOAT WEIGHT);"},
    {"Statements", "ALTER",
     "ALTER type ADD COLUMN column TYPE [ROLE]\nALTER type DROP COLUMN column\n"
     "ALTER type SET ROLE column ROLE",
     "Adds a column of nulls, drops one, or gives one the role WEIGHT, LABEL, TIME or NONE.",
     "ALTER user ADD COLUMN orders INT;\nALTER item SET ROLE category LABEL;"},
    {"Statements", "DROP", "DROP [IF EXISTS] type", "Drops a type with its rows.", "DROP knows;"},
    {"Statements", "IMPORT",
     "IMPORT NODES type FROM path [(option = value, ...)]\n"
     "IMPORT EDGES type FROM path [(option = value, ...)]",
     "Loads CSV, Parquet, Arrow or .npy from a file, folder or glob, all or nothing, and creates a "
     "missing type. The options are columns, mode, duplicates, on_missing, on_error, where, "
     "weight, label, time, undirected, src_type, dst_type, time_format, format, header, "
     "delimiter, quote, nulls, encoding and decimal.",
     "IMPORT NODES user FROM 'users.csv';\n"
     "IMPORT EDGES buy FROM 'buys.csv'\n"
     "  (columns = {src: 'userId', dst: 'sku'}, mode = 'replace');"},
    {"Statements", "EXPORT", "EXPORT chain TO path [(format = name, overwrite = true)]",
     "Writes rows as parquet, csv or json, or a subgraph as dot, by default as the path ends. A "
     "type's name stands for all its rows and columns.",
     R"(EXPORT user TO 'users.parquet';
EXPORT V("user", 7).subgraph(["buy", "~buy"], [5, 5]) TO 'around.dot';)"},
    {"Statements", "UPSERT", "UPSERT type {id: value, column: value, ...}",
     "Adds a node, or sets the given columns of one that exists. Takes a list of maps too.",
     "UPSERT user [{id: 11, age: 40}, {id: 7, age: 32}];"},
    {"Statements", "INSERT",
     "INSERT type {src: id, dst: id, column: value, ...} [(option = value, ...)]",
     "Adds an edge, or one for each of a list of maps or ends. The options are on_missing and "
     "duplicates.",
     "INSERT buy {src: 10, dst: ['a1', 'b1'], rating: 4.5, at: '2026-04-01'};"},
    {"Statements", "UPDATE", "UPDATE chain SET column = expression, ...",
     "Sets columns of the nodes or edges at which the paths end.",
     R"(UPDATE V("item").where(category == "book") SET price = price * 2;)"},
    {"Statements", "DELETE", "DELETE chain",
     "Deletes the edges at which the paths end, or the nodes with their edges.",
     R"(DELETE E("buy").where(at < '2026-01-01');)"},
    {"Statements", "BEGIN COMMIT ROLLBACK", "BEGIN, then COMMIT or ROLLBACK",
     "Makes the writes between them all or nothing. Chains there read the version that the "
     "transaction started from. The prompt has a * while one is open.",
     "BEGIN;\nUPSERT user {id: 11};\nINSERT knows {src: 11, dst: 7};\nCOMMIT;"},
    {"Statements", "SHOW", "SHOW SCHEMA\nSHOW STATS",
     "Lists the types, or draws a histogram of the degrees along each edge type.",
     "SHOW SCHEMA;\nSHOW STATS;"},
    {"Statements", "EXPLAIN PROFILE", "EXPLAIN chain\nPROFILE chain",
     "Shows the plan. PROFILE also runs it, and adds the rows and the time of each step.",
     R"(PROFILE V("user").outV("buy").where(price > 1).inV("buy").count();)"},

    {"Sources", "V", "V(type, ids, missing)",
     "Starts at one node, a list, or every node. An unknown id is an error, or padding with "
     "missing = 'pad'.",
     R"(V("user", [7, 8]).values(age, city);)"},
    {"Sources", "E", "E(type, edge_ids, missing)", "Starts at one edge, a list, or every edge.",
     R"(E("buy").values(src, dst, rating);)"},

    {"Hops", "outV inV", "outV(edge), inV(edge)",
     "Goes to every neighbour, forwards or backwards, or to some if sample follows. edge.column "
     "then reads the edge just followed.",
     R"(V("user", 7).outV("buy").values(id, price, edge.rating);
V("item", "a1").inV("buy");)"},
    {"Hops", "outE inE", "outE(edge), inE(edge)",
     "Goes to the edges. The node is the src of its outE, and the dst of its inE.",
     R"(V("user", 7).outE("buy").values(dst, rating, at);)"},
    {"Hops", "src dst", "src(), dst()", "Goes from an edge to one of its ends.",
     R"(E("buy").where(rating > 4).src().values(id, city);)"},
    {"Hops", "metapath", "metapath(meta_path, fanouts, option = value, ...)",
     "Takes several sampled hops, with the options of sample.",
     R"(V("user", 7).metapath(["buy", "~buy"], [10, 5]);)"},
    {"Hops", "outNeg inNeg neg", "outNeg(edge), inNeg(edge), neg(type)",
     "Goes to nodes that are neither this one nor its neighbours, or with neg to any of the type "
     "but this one. Needs sample.",
     R"(V("user", 7).outNeg("buy").sample(2);)"},

    {"Sampling", "sample", "sample(k, option = value, ...)",
     "After a hop, draws k for each node, and pads short rows; -1 takes all. The options are "
     "strategy, replace, weight, where, before, inclusive, window and exclude, or for negatives "
     "strategy, unique, before and inclusive.",
     R"(V("user", [7, 8]).outV("buy").sample(2).inV("buy").sample(2);)"},
    {"Sampling", "by", "by(strategy, option = value, ...)",
     "Says how sample, metapath, subgraph or links draws: uniform (the default), weighted, "
     "topk, latest, labor or full, or as Graph-Learn's random, random_without_replacement, "
     "edge_weight or in_degree. Negatives are uniform, in_degree or node_weight.",
     R"(V("user", 7).outV("buy").sample(1).by("weighted");)"},
    {"Sampling", "like", "like(alias, match)",
     "After the sample of negatives, makes a share of them equal the alias in a column.",
     R"(E("buy").each(dst().alias("bought"),
  src().outNeg("buy").sample(2).like("bought", {category: 0.5}).alias("n"));)"},
    {"Sampling", "before", "before(times, inclusive, window)",
     "Makes every later hop follow only edges with an earlier TIME. Takes one time, a list with "
     "one for each id of the source, or a column of the path.",
     R"(V("user").before('2026-03-02', window = '60d').outE("buy");)"},
    {"Sampling", "subgraph", "subgraph(edges, fanouts, disjoint, max_nodes, option = value, ...)",
     "Samples around the nodes, and gives each distinct node once. format dot draws it.",
     R"(V("user", 7).subgraph(["buy", "~buy"], [5, 5]);)"},
    {"Sampling", "links", "links(edges, fanouts, negatives, disjoint, max_nodes, ...)",
     "Samples a subgraph around the edges here and their negatives.",
     R"(E("buy").limit(2).links(["buy", "~buy"], [5, 5], negatives = 1);)"},
    {"Sampling", "induced", "induced(edges)",
     "Gives the subgraph of the nodes here, with every one of the edges between them.",
     R"(V("user", [7, 8, 10]).induced("knows");)"},
    {"Sampling", "walk", "walk(meta_path, length, p, q, restart, weighted)",
     "Takes a random walk from each node, and gives a row for each step.",
     R"(V("user", 7).walk(["buy", "~buy"], 4);)"},

    {"Steps", "where", "where(condition)",
     "Keeps the paths or rows for which it is true. Between a hop and its sample, it restricts "
     "the candidates.",
     R"(V("user").where(age > 30 and city in ["Oslo", "Lima"]);)"},
    {"Steps", "except", "except(alias)",
     "Keeps the paths that end elsewhere than at their own node of that alias, or did not just "
     "follow their edge of it.",
     R"(V("user", 7).alias("u").outV("buy").inV("buy").except("u");)"},
    {"Steps", "dedup", "dedup(column, ...)",
     "Keeps the first path to each node or edge, or with columns the first for each of their "
     "values.",
     R"(V("user").outV("buy").dedup();)"},
    {"Steps", "orderBy", "orderBy(column, desc, ...)",
     "Sorts. Each column may be followed by asc or desc. Ties keep their order, and nulls come "
     "last.",
     R"(V("user").orderBy(city, age, desc).values(id, city, age);)"},
    {"Steps", "limit", "limit(n)", "Keeps the first n paths or rows.",
     R"(V("item").orderBy(price, desc).limit(2);)"},
    {"Steps", "shuffle", "shuffle()", "Puts the paths or rows in a random order.",
     R"(V("user").shuffle().limit(2);)"},
    {"Steps", "batch", "batch(n)",
     "Before the first hop, cuts the source into batches. The shell runs the first; a prepared "
     "query goes through them all.",
     R"(V("user").shuffle().batch(2).outV("buy").sample(2);)"},
    {"Steps", "alias", "alias(name)",
     "Names what is here, for the result and for later expressions such as u.age.",
     R"(V("user").alias("u").outV("buy").values(u.age, price);)"},
    {"Steps", "each", "each(chain, ...)",
     "Runs each chain from here. The paths are then all combinations of theirs.",
     R"(E("buy").each(src().alias("u"), dst().alias("i")).values(u.city, i.price);)"},

    {"Rows", "values", "values(column, name = expression, ...)",
     "Gives a row for each path. Without arguments, it has the keys and every column.",
     R"(V("item").values(id, tax = price / 4);)"},
    {"Rows", "count", "count(), count(x)",
     "Counts the paths or rows. In agg, count(x) counts the values that are not null.",
     R"(V("user").outV("buy").count();
V("user").agg(users = count(), with_age = count(age));)"},
    {"Rows", "agg", "agg(column, func), agg(name = expression, ...)",
     "Gives one row of aggregates, or after groupBy one for each group.",
     R"(E("buy").agg(n = count(), stars = mean(rating));)"},
    {"Rows", "groupBy", "groupBy(column, name = expression, ...)",
     "Gives a row for each distinct value, with what agg gives for it. Alone, it counts.",
     R"(V("user").outV("buy").groupBy(category).agg(spent = sum(price));)"},
    {"Rows", "embeddingAgg", "embeddingAgg(attr, func)",
     "Gives each seed the sum, mean, min, max or prod over the ends of its paths, as a vector.",
     R"(V("user", [7, 8]).outV("buy").sample(25).embeddingAgg("emb", "mean");)"},

    {"Aggregates", "countDistinct", "countDistinct(x)",
     "Counts the distinct values that are not null.",
     R"(E("buy").agg(buyers = countDistinct(src));)"},
    {"Aggregates", "sum prod mean avg", "sum(x), prod(x), mean(x), avg(x)",
     "Of numbers, BOOLs or vectors, without nulls. avg is mean.",
     R"(V("user").agg(age = mean(age), taste = sum(emb));)"},
    {"Aggregates", "min max", "min(x), max(x)",
     "Of any type, without nulls, and for vectors at each position.",
     R"(E("buy").agg(first = min(at), best = max(rating));)"},

    {"Functions", "degree", "degree(edge), degree(edge, alias)",
     "Counts the edges of the node here, or of the alias. A leading ~ counts those that come in.",
     R"(V("item").values(id, buyers = degree("~buy"));)"},
    {"Functions", "year month day", "year(t), month(t), day(t)", "A part of a TIMESTAMP, in UTC.",
     R"(E("buy").groupBy(y = year(at), m = month(at));)"},
    {"Functions", "dot cosine l2", "dot(a, b), cosine(a, b), l2(a, b)",
     "The product, cosine or distance of two vectors or lists. With orderBy and limit, they find "
     "the nearest exactly.",
     R"(V("item").orderBy(cosine(emb, [1, 0.5]), desc).limit(2);)"},
    {"Functions", "startsWith endsWith contains",
     "startsWith(a, b), endsWith(a, b), contains(a, b)",
     "Compare strings by bytes, as do the operators starts with, ends with and contains.",
     R"(V("user").where(startsWith(city, "Os") or city contains "im");)"},
    {"Functions", "operators",
     "or   and   not\n==   !=   <   <=   >   >=   [not] in [a, b]   is [not] null\n+   -\n*   /   "
     "%",
     "Loosest first. Null is unknown, as in SQL. A TIMESTAMP compares with a date in a string.",
     R"(V("user").where(age is null or age % 2 == 1);)"},

    {"Shell", "format", "format table|csv|json|dot",
     "Sets how results are printed. Only a table is shortened to fit; dot needs a subgraph.",
     "format json"},
    {"Shell", "rows", "rows N|all", "Sets how many lines of a table or tree are shown.",
     "rows 100"},
    {"Shell", "timeout", "timeout SECONDS|off", "Stops what runs longer.", "timeout 2.5"},
    {"Shell", "timing", "timing on|off",
     "Shows how long each statement took, without the printing.", "timing off"},
    {"Shell", "help", "help [TOPIC]",
     "Lists the topics, or explains one. Examples use the shop of the manual, where a user may "
     "buy an item.",
     "help sample"},
    {"Shell", "exit quit", "exit, quit",
     "Leaves, as Ctrl-D does, and rolls back an open transaction. Ctrl-C stops a statement, or "
     "drops what has been typed.",
     "exit"},
});

}  // namespace

std::span<const Topic> help_topics() { return topics; }

}  // namespace hopyard::cli
