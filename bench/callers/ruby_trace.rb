# frozen_string_literal: true

# Is loaded into each Ruby process of a test run, and writes down which method each line of the project called.
# A row is the file and line of a call, the name that it used, and the name, file and line of the method that ran.

root, folder = ENV.values_at("CALLERS_ROOT", "CALLERS_FOLDER")
wanted = File.readlines("#{folder}/names", chomp: true).to_h { |name| [name.to_sym, true] }
rows = {}
method_of = Module.instance_method(:instance_method)

trace = TracePoint.new(:call, :c_call) do |call|
  next unless wanted[call.callee_id]

  if call.event == :call
    # The first two frames are this block and the method.
    site = caller_locations(2, 1)&.first
    path = site&.absolute_path || site&.path
    rows[[path, site.lineno, call.callee_id, call.method_id, call.path, call.lineno]] = true if path&.start_with?(root)
  elsif call.path.start_with?(root)
    # An accessor counts as written in C, and yet has a place.
    place = (method_of.bind_call(call.defined_class, call.callee_id).source_location rescue nil)
    rows[[call.path, call.lineno, call.callee_id, call.method_id, *(place || ["", 0])]] = true
  end
end

# Handlers run in reverse order, so this one comes after those that run tests.
at_exit do
  trace.disable
  File.write("#{folder}/#{Process.pid}.tsv", rows.keys.map { |row| "#{row.join("\t")}\n" }.join)
end
trace.enable
