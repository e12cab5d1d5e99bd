package kea.jvm.net;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Lets the app reach a loopback port of the host, through the Unix socket that kea relays. */
public final class Ports {
  private static final String SOCKETS = "/run/ports/";
  private static final int BUFFER_BYTES = 1 << 16;

  private static final Set<SocketChannel> OPEN = ConcurrentHashMap.newKeySet();
  private static volatile boolean isCut;

  private Ports() {}

  /** While the ports are cut, each connection ends at once, as do those that were open. */
  public static void setCut(boolean cut) {
    isCut = cut;
    if (cut) {
      OPEN.forEach(Ports::close);
    }
  }

  private static void close(SocketChannel app) {
    try {
      app.close();
    } catch (IOException ignored) {
      // It has ended already.
    }
  }

  /** Listens on this port inside the sandbox, on daemon threads of the caller's group. */
  public static void forward(int port) {
    try {
      ServerSocketChannel server = ServerSocketChannel.open();
      server.bind(new InetSocketAddress("127.0.0.1", port));
      start(port, () -> serve(server, port));
    } catch (IOException e) {
      throw new UncheckedIOException("cannot listen on port " + port + " of jvm_ports", e);
    }
  }

  private static void serve(ServerSocketChannel server, int port) {
    try (server) {
      while (true) {
        SocketChannel app = server.accept();
        OPEN.add(app);
        if (isCut) {
          OPEN.remove(app);
          close(app);
        } else {
          start(port, () -> relay(app, port));
        }
      }
    } catch (IOException e) {
      System.err.println("port " + port + " is no longer forwarded: " + e);
    }
  }

  private static void relay(SocketChannel app, int port) {
    try (app;
        SocketChannel host = SocketChannel.open(UnixDomainSocketAddress.of(SOCKETS + port))) {
      app.setOption(StandardSocketOptions.TCP_NODELAY, true);
      Thread answers = start(port, () -> copy(host, app));
      copy(app, host);
      answers.join();
    } catch (IOException | InterruptedException e) {
      System.err.println("a connection to port " + port + " failed: " + e);
    } finally {
      OPEN.remove(app);
    }
  }

  private static void copy(SocketChannel from, SocketChannel to) {
    ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES);
    try {
      try {
        while (from.read(buffer.clear()) >= 0) {
          to.write(buffer.flip());
        }
      } finally {
        to.shutdownOutput();
      }
    } catch (IOException ignored) {
      // One side has gone, and the other sees the end of its stream.
    }
  }

  private static Thread start(int port, Runnable work) {
    Thread thread = new Thread(work, "kea-port-" + port);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }
}
