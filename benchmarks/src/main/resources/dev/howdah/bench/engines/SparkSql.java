import org.apache.spark.sql.SparkSession;

/** Runs its arguments as statements. */
public class SparkSql {
  public static void main(String[] statements) {
    SparkSession spark = SparkSession.builder().getOrCreate();
    for (String statement : statements) {
      spark.sql(statement).collectAsList();
    }
    spark.stop();
  }
}
