package dev.gq.physical.write;

import dev.gq.compiler.type.Type.Scalar;
import dev.gq.physical.SparkTypes;
import dev.gq.physical.adjacency.CachedValue;
import dev.gq.physical.block.BlockColumn;
import dev.gq.physical.block.VectorColumns;
import dev.gq.physical.scan.LanceReader;
import dev.gq.physical.table.Digits;
import dev.gq.physical.table.StoredTable;
import dev.gq.physical.table.TableLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/** The keys of all the nodes of a type whose ids are integers. */
final class NumberedNodes {
  private record Key(StoredTable nodes) {}

  private final NumberIndex index;

  private NumberedNodes(StoredTable table) {
    TableLayout.Column id = table.layout().idProperty();
    List<String> columns = List.of(id.name(), TableLayout.KEY);
    List<NumberIndex.Pairs> pairs = new ArrayList<>();
    LanceReader.forEach(
        table,
        LanceReader.options(table, columns),
        columns,
        batch ->
            pairs.add(
                new NumberIndex.Pairs(
                    VectorColumns.copy(batch.column(0), SparkTypes.of(id.type()), batch.numRows())
                        .words,
                    batch.column(1).getLongs(0, batch.numRows()))));
    index = NumberIndex.of(pairs);
  }

  static boolean suit(StoredTable table) {
    return table.layout().idProperty().type() != Scalar.STRING;
  }

  /** The tasks of one executor share it. */
  static NumberedNodes shared(StoredTable table) {
    return CachedValue.get(
        new Key(table), nodes -> nodes.index.bytes(), () -> new NumberedNodes(table));
  }

  /** As {@link NodeIndex#find}. The ids may be integers. */
  void find(BlockColumn ids, int from, int to, long[] keys) {
    if (ids.form != BlockColumn.Form.TEXT) {
      System.arraycopy(ids.words, from, keys, from, to - from);
      index.replace(keys, from, to);
      return;
    }
    boolean[] isText = new boolean[to - from];
    for (int row = from; row < to; row++) {
      OptionalLong number = Digits.parse(ids.bytes, ids.start(row), ids.end(row));
      keys[row] = number.orElse(0);
      isText[row - from] = number.isEmpty();
    }
    index.replace(keys, from, to);
    for (int row = from; row < to; row++) {
      keys[row] = isText[row - from] ? NodeIndex.ABSENT : keys[row];
    }
  }
}
