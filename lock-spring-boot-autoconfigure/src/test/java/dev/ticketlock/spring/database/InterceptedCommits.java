package dev.ticketlock.spring.database;

import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.aopalliance.intercept.MethodInterceptor;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.jdbc.datasource.DelegatingDataSource;

/** Lets a test step in at Connection.commit, which is after the last check of the lease. */
public class InterceptedCommits extends DelegatingDataSource {
    public interface Commit {
        void run(Connection connection) throws Exception;
    }

    private final ThreadLocal<Commit> next = new ThreadLocal<>();

    public InterceptedCommits(DataSource target) {
        super(target);
    }

    /** Runs in place of the calling thread's next commit. */
    public void replaceNext(Commit commit) {
        next.set(commit);
    }

    @Override
    public Connection getConnection() throws SQLException {
        Connection connection = super.getConnection();
        ProxyFactory proxy = new ProxyFactory(Connection.class, (MethodInterceptor) call -> {
            Commit replacement = next.get();
            if (replacement == null || !call.getMethod().getName().equals("commit")) {
                return call.proceed();
            }
            next.remove();
            replacement.run(connection);
            return null;
        });
        proxy.setTarget(connection);
        return (Connection) proxy.getProxy();
    }
}
