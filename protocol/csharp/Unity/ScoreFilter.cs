using System;
using System.Linq;
using System.Reflection;
using System.Reflection.Emit;

namespace RoshamboCompanion
{
    /// <summary>
    /// Stops the game from submitting a time to Steam's leaderboards, which it does even while its records
    /// are off. The game's services are replaced by a subclass that takes the score out of such a request.
    /// We do not link against the game, so that subclass is made at run time.
    /// </summary>
    internal static class ScoreFilter
    {
        // Twitch Plays and Tweaks have such a subclass too. Each mod leaves one of this name in place.
        private const string SharedName = "SteamFilterService";
        private const string CallbackName = "BeforeRequest";

        /// <summary>Does nothing if a filter is there already.</summary>
        public static void Install(Func<bool> areRecordsOff)
        {
            FieldInfo services = GameClasses.Field(GameClasses.Find("Assets.Scripts.Services.AbstractServices"), "instance");
            Type current = services.GetValue(null).GetType();
            if (current.Name == SharedName) return;

            Type listRequest = GameClasses.Find("Assets.Scripts.Leaderboards.LeaderboardListRequest");
            PropertyInfo submitScore = GameClasses.Property(listRequest, "SubmitScore");
            if (!submitScore.CanWrite) throw new MissingMemberException("the game's SubmitScore cannot be changed");
            Action<object> removeScore = request =>
            {
                if (listRequest.IsInstanceOfType(request) && areRecordsOff()) submitScore.SetValue(request, false, null);
            };

            Type subclass = Subclass(current, GameClasses.Method(current, "ExecuteLeaderboardRequest"));
            subclass.GetField(CallbackName).SetValue(null, removeScore);
            services.SetValue(null, Activator.CreateInstance(subclass));
        }

        /// <summary>A subclass whose override of the method is: BeforeRequest(request); base.Method(request);</summary>
        private static Type Subclass(Type parent, MethodInfo original)
        {
            Type[] parameters = original.GetParameters().Select(parameter => parameter.ParameterType).ToArray();
            bool canOverride = original.IsVirtual && !original.IsFinal && parameters.Length == 1;
            if (!canOverride) throw new MissingMemberException("the game's " + original.Name + " cannot be overridden");

            var name = new AssemblyName("RoshamboBridge.ScoreFilter");
            AssemblyBuilder assembly = AppDomain.CurrentDomain.DefineDynamicAssembly(name, AssemblyBuilderAccess.Run);
            TypeBuilder subclass = assembly.DefineDynamicModule(name.Name).DefineType(SharedName, TypeAttributes.Public, parent);
            subclass.DefineDefaultConstructor(MethodAttributes.Public);
            FieldBuilder callback = subclass.DefineField(CallbackName, typeof(Action<object>), FieldAttributes.Public | FieldAttributes.Static);

            const MethodAttributes overrides = MethodAttributes.Public | MethodAttributes.Virtual | MethodAttributes.HideBySig;
            ILGenerator body = subclass.DefineMethod(original.Name, overrides, original.ReturnType, parameters).GetILGenerator();
            body.Emit(OpCodes.Ldsfld, callback);
            body.Emit(OpCodes.Ldarg_1);
            body.Emit(OpCodes.Callvirt, typeof(Action<object>).GetMethod("Invoke"));
            body.Emit(OpCodes.Ldarg_0);
            body.Emit(OpCodes.Ldarg_1);
            body.Emit(OpCodes.Call, original);
            body.Emit(OpCodes.Ret);
            return subclass.CreateType();
        }
    }
}
