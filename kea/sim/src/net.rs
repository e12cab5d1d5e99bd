//! A loopback server with a thread for each connection.

use std::collections::HashMap;
use std::io;
use std::net::{Ipv4Addr, Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// Locks a mutex even if a thread panicked with it: one broken connection must not end the rest.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Open connections that can be cut all at once.
#[derive(Clone, Default)]
pub(crate) struct Connections(Arc<Mutex<(u64, HashMap<u64, TcpStream>)>>);

/// Keeps a connection in its [`Connections`] until dropped.
pub(crate) struct Tracked(Connections, u64);

impl Connections {
    pub fn track(&self, stream: &TcpStream) -> io::Result<Tracked> {
        let stream = stream.try_clone()?;
        let (last, open) = &mut *lock(&self.0);
        *last += 1;
        open.insert(*last, stream);
        Ok(Tracked(self.clone(), *last))
    }

    pub fn cut(&self) {
        for (_, stream) in lock(&self.0).1.drain() {
            let _ = stream.shutdown(Shutdown::Both);
        }
    }
}

impl Drop for Tracked {
    fn drop(&mut self) {
        lock(&self.0.0).1.remove(&self.1);
    }
}

/// Dropping it frees the port and cuts its connections.
pub(crate) struct Listener {
    addr: SocketAddr,
    connections: Connections,
    stopped: Arc<AtomicBool>,
    acceptor: Option<JoinHandle<()>>,
}

impl Listener {
    /// Serves on `port`, or on a free one for 0. A connection is shut when `serve` returns; an
    /// error from it means only that the client went away.
    pub fn spawn(
        port: u16,
        serve: impl Fn(TcpStream) -> io::Result<()> + Send + Sync + 'static,
    ) -> io::Result<Self> {
        let socket = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
            io::Error::new(error.kind(), format!("cannot listen on port {port}: {error}"))
        })?;
        let addr = socket.local_addr()?;
        let connections = Connections::default();
        let stopped = Arc::new(AtomicBool::new(false));
        let (serve, open, stop) = (Arc::new(serve), connections.clone(), stopped.clone());
        let acceptor = thread::Builder::new().name("kea-sim".into()).spawn(move || {
            for stream in socket.incoming() {
                if stop.load(Ordering::SeqCst) {
                    break;
                }
                let started = stream.and_then(|stream| {
                    stream.set_nodelay(true)?;
                    let (tracked, own, serve) = (open.track(&stream)?, stream.try_clone()?, serve.clone());
                    thread::Builder::new().name("kea-sim".into()).spawn(move || {
                        let _ = serve(stream);
                        let _ = own.shutdown(Shutdown::Both);
                        drop(tracked);
                    })
                });
                if started.is_err() {
                    // Out of descriptors or threads: let some connections end.
                    thread::sleep(Duration::from_millis(10));
                }
            }
        })?;
        Ok(Self { addr, connections, stopped, acceptor: Some(acceptor) })
    }

    pub fn addr(&self) -> SocketAddr {
        self.addr
    }

    pub fn connections(&self) -> Connections {
        self.connections.clone()
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.stopped.store(true, Ordering::SeqCst);
        // A connection is the only way to wake a thread that is accepting.
        if TcpStream::connect(self.addr).is_ok()
            && let Some(acceptor) = self.acceptor.take()
        {
            let _ = acceptor.join();
        }
        self.connections.cut();
    }
}
