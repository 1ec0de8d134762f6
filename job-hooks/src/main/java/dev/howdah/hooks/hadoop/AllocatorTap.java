package dev.howdah.hooks.hadoop;

import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import org.apache.hadoop.mapreduce.v2.app.AppContext;
import org.apache.hadoop.mapreduce.v2.app.job.Job;
import org.apache.hadoop.mapreduce.v2.app.rm.RMCommunicator;
import org.apache.hadoop.mapreduce.v2.app.rm.RMContainerAllocator;
import org.apache.hadoop.service.AbstractService;
import org.apache.hadoop.service.Service;
import org.apache.hadoop.service.ServiceStateChangeListener;
import org.apache.hadoop.yarn.api.ApplicationMasterProtocol;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateRequest;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateResponse;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Puts a listener between the stock container allocator and the ResourceManager.
 *
 * <p>The allocator does not exist yet when the hook is loaded, and nothing hands it over, so this
 * waits for it to start as a service. That is before the job asks for any container. An uber job
 * has no such allocator, and is left alone.
 */
public final class AllocatorTap implements ServiceStateChangeListener {
  /** Makes the listener, once all that the tap needs has been found. */
  public interface Starter {
    AllocatorListener start(Job job, PendingMaps maps) throws Exception;
  }

  private static final Logger LOG = LoggerFactory.getLogger(AllocatorTap.class);

  private final AppContext context;
  private final Starter starter;

  private AllocatorTap(AppContext context, Starter starter) {
    this.context = context;
    this.starter = starter;
  }

  public static void install(AppContext context, Starter starter) {
    AbstractService.registerGlobalListener(new AllocatorTap(context, starter));
  }

  @Override
  public void stateChanged(Service service) {
    if (!(service instanceof RMContainerAllocator) || !service.isInState(Service.STATE.STARTED)) {
      return;
    }
    try {
      if (context.equals(Fields.named(RMCommunicator.class, "context").get(service))) {
        AbstractService.unregisterGlobalListener(this);
        attach((RMContainerAllocator) service);
      }
    } catch (Throwable e) {
      LOG.warn("Howdah cannot attach to this application master, so the job runs as stock", e);
    }
  }

  private void attach(RMContainerAllocator allocator) throws Exception {
    Field scheduler = Fields.named(RMCommunicator.class, "scheduler");
    Job job = (Job) Fields.named(RMCommunicator.class, "job").get(allocator);
    synchronized (allocator) { // Its heartbeat thread is already running.
      Object resourceManager = scheduler.get(allocator);
      AllocatorListener listener = starter.start(job, new PendingMaps(allocator));
      allocator.registerServiceListener(
          service -> {
            if (service.isInState(Service.STATE.STOPPED)) {
              listener.onStop();
            }
          });
      InvocationHandler handler =
          (proxy, method, arguments) -> call(resourceManager, method, arguments, listener);
      Class<?> protocol = ApplicationMasterProtocol.class;
      scheduler.set(
          allocator,
          Proxy.newProxyInstance(protocol.getClassLoader(), new Class<?>[] {protocol}, handler));
    }
  }

  private static Object call(
      Object resourceManager, Method method, Object[] arguments, AllocatorListener listener)
      throws Throwable {
    boolean allocates = method.getName().equals("allocate");
    if (allocates) {
      listener.beforeAllocate((AllocateRequest) arguments[0]);
    }
    Object response;
    try {
      response = method.invoke(resourceManager, arguments);
    } catch (InvocationTargetException e) {
      listener.onFailedCall();
      throw e.getCause(); // The stock allocator tells failures apart by their class.
    }
    if (allocates) {
      listener.afterAllocate((AllocateResponse) response);
    }
    return response;
  }
}
