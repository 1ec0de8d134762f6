import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.DriverFactory;
import org.apache.hadoop.hive.ql.IDriver;
import org.apache.hadoop.hive.ql.session.SessionState;

/** Runs its arguments as statements, in one session with a metastore of its own. */
public class HiveSql {
  public static void main(String[] statements) {
    try {
      HiveConf site = new HiveConf();
      SessionState session = SessionState.start(site);
      session.initTxnMgr(site);
      for (String statement : statements) {
        try (IDriver driver = DriverFactory.newDriver(site)) {
          driver.run(statement);
        }
      }
      session.close();
    } catch (Throwable e) {
      e.printStackTrace();
      System.exit(1);
    }
    System.exit(0); // The metastore's threads would keep it running.
  }
}
