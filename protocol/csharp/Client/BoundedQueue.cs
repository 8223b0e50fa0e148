using System.Collections.Generic;
using System.Threading;

namespace RoshamboCompanion
{
    /// <summary>A bounded queue between two threads. Its lock is never held across IO.</summary>
    internal sealed class BoundedQueue<T> where T : class
    {
        public const int Capacity = 1024;
        private readonly Queue<T> _items = new Queue<T>();
        private bool _isClosed;

        /// <summary>False if it is full or closed.</summary>
        public bool Put(T item)
        {
            lock (_items)
            {
                if (_isClosed || _items.Count == Capacity) return false;
                _items.Enqueue(item);
                Monitor.Pulse(_items);
                return true;
            }
        }

        /// <summary>Null if it is empty. With <paramref name="wait"/>, it blocks until there is an item or it is closed.</summary>
        public T Take(bool wait)
        {
            lock (_items)
            {
                while (wait && !_isClosed && _items.Count == 0) Monitor.Wait(_items);
                return _items.Count > 0 ? _items.Dequeue() : null;
            }
        }

        public void Close()
        {
            lock (_items)
            {
                _isClosed = true;
                Monitor.Pulse(_items);
            }
        }
    }
}
